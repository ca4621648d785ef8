#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <Kokkos_Core.hpp>

#include <kodet/backends/backend.hpp>
#include <kodet/core/error.hpp>

/// Expands MACRO(ExecutionSpace) for each back end, to instantiate a template in a source file.
#ifdef KOKKOS_ENABLE_CUDA
#define KODET_FOR_EACH_BACKEND(MACRO) MACRO(Kokkos::OpenMP) MACRO(Kokkos::Cuda)
#else
#define KODET_FOR_EACH_BACKEND(MACRO) MACRO(Kokkos::OpenMP)
#endif

namespace kodet {

template <class Exec>
inline constexpr bool is_gpu = !std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>;

/// A 1-D View in the memory of `Exec`. As a parameter it takes any View that converts to it.
template <class T, class Exec>
using Array = Kokkos::View<T*, typename Exec::memory_space>;

template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

template <class Exec, class... Traits>
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>, Traits...>;

/// Calls `action` with the default instance of the execution space that `backend` names.
template <class Action>
decltype(auto) with_backend(Backend backend, Action const& action) {
#ifdef KOKKOS_ENABLE_CUDA
  if (backend == Backend::cuda) return action(Kokkos::Cuda());
#endif
  if (backend != Backend::openmp) throw InputError("this build has no ", to_string(backend), " back end");
  return action(Kokkos::OpenMP());
}

/// An uninitialised array.
template <class T, class Exec>
Array<T, Exec> allocate(Exec const& exec, std::string const& label, std::size_t size) {
  return Array<T, Exec>(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label), size);
}

template <class View>
View slice(View const& view, std::size_t begin, std::size_t end) {
  return Kokkos::subview(view, std::make_pair(begin, end));
}

/// The first `size` elements of a reusable buffer. Growing it loses its contents.
template <class T, class Exec>
Array<T, Exec> reserve(Exec const& exec, Array<T, Exec>& buffer, char const* label, std::size_t size) {
  if (buffer.size() < size) {
    std::size_t const room = buffer.size() == 0 ? size : size + size / 4;
    buffer = {};
    buffer = allocate<T>(exec, label, room);
  }
  return slice(buffer, 0, size);
}

/// Copies host data to a new array, and waits for the copy.
template <class Exec, class T, class Allocator>
Array<T, Exec> upload(Exec const& exec, std::string const& label, std::vector<T, Allocator> const& values) {
  auto array = allocate<T>(exec, label, values.size());
  Kokkos::deep_copy(exec, array, HostSpan<T const>(values.data(), values.size()));
  exec.fence();
  return array;
}

/// Copies an array into `values`, which it resizes, and waits for the copy.
template <class Exec, class View, class T>
void download(Exec const& exec, View const& array, std::vector<T>& values) {
  values.resize(array.size());
  Kokkos::deep_copy(exec, HostSpan<T>(values.data(), values.size()), array);
  exec.fence();
}

template <class Exec, class View>
std::vector<typename View::non_const_value_type> download(Exec const& exec, View const& array) {
  std::vector<typename View::non_const_value_type> values;
  download(exec, array, values);
  return values;
}

template <class... Views>
std::size_t bytes_in(Views const&... views) {
  return ((views.size() * sizeof(typename Views::value_type)) + ...);
}

/// Names a stretch of work for Kokkos Tools.
class ProfiledRegion {
 public:
  explicit ProfiledRegion(char const* name) { Kokkos::Profiling::pushRegion(name); }
  ~ProfiledRegion() { Kokkos::Profiling::popRegion(); }
  ProfiledRegion(ProfiledRegion const&) = delete;
  ProfiledRegion& operator=(ProfiledRegion const&) = delete;
};

}  // namespace kodet
