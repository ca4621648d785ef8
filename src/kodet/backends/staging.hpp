#pragma once

#include <kodet/backends/transfer.hpp>

namespace kodet {

/// Brings ordinary host arrays to `Exec`. On a CPU they are used where they are.
template <class Exec>
class Staging {
 public:
  /// Begins a new set of arrays, of at most `bytes` with 16 bytes of slack for each.
  void begin(Exec const&, std::size_t) {}

  /// Where the values will be once send() has been called.
  template <class T>
  T const* add(std::span<T const> values) {
    return values.empty() ? nullptr : values.data();
  }

  /// Enqueues the copy. Wait for it before the next begin() but one.
  void send(Exec const&) {}
};

#ifdef KOKKOS_ENABLE_CUDA
/// All host threads fill one page-locked buffer while the device may still be reading the other.
template <>
class Staging<Kokkos::Cuda> {
 public:
  void begin(Kokkos::Cuda const& exec, std::size_t bytes) {
    std::swap(filling_, sent_);
    if (filling_.size() < bytes)
      filling_ = Pinned(Kokkos::view_alloc(Kokkos::WithoutInitializing, "kodet::staging::host"), bytes);
    reserve<std::byte>(exec, device_, "kodet::staging::device", bytes);
    used_ = 0;
  }

  template <class T>
  T const* add(std::span<T const> values) {
    if (values.empty()) return nullptr;
    std::size_t const offset = used_;
    HostRuns{values.data(), values.size_bytes()}.gather(0, values.size_bytes(), filling_.data() + offset);
    used_ += divide_up<std::size_t>(values.size_bytes(), 16) * 16;
    return reinterpret_cast<T const*>(device_.data() + offset);
  }

  void send(Kokkos::Cuda const& exec) {
    Kokkos::deep_copy(exec, slice(device_, 0, used_), slice(filling_, 0, used_));
  }

 private:
  using Pinned = Kokkos::View<std::byte*, Kokkos::CudaHostPinnedSpace>;

  Pinned filling_, sent_;
  Array<std::byte, Kokkos::Cuda> device_;
  std::size_t used_ = 0;
};
#endif

}  // namespace kodet
