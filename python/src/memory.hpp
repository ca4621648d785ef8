#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <kodet/backends/backend.hpp>

// Memory on either side of the bus, for code that does not include Kokkos. A back end stands for the memory
// that it works in. Only the worker may call these, but any thread may destroy a Buffer.
namespace kodet::python {

inline constexpr Backend host = Backend::openmp;

/// An array, and where it is.
template <class T>
struct Placed {
  Backend where = host;
  std::span<T> values{};

  Placed part(std::size_t first, std::size_t count) const { return {where, values.subspan(first, count)}; }
};

/// `count` runs of `bytes` bytes each, whose starts lie `pitch` apart.
struct Runs {
  Backend where;
  void const* start;
  std::size_t bytes;
  std::size_t count = 1;
  std::size_t pitch = bytes;
};

/// Lays the runs end to end at `to`. It follows the work that is enqueued, and only a copy within a GPU may
/// still be under way on return. Several runs must have an even size and pitch.
void copy_runs(Runs const& from, Backend where, void* to);

template <class From, class T>
void copy(Placed<From> from, Placed<T> to) {
  copy_runs({from.where, from.values.data(), from.values.size_bytes()}, to.where, to.values.data());
}

/// Bytes that can grow at their end.
class Buffer {
 public:
  explicit Buffer(Backend where) : where_(where) {}

  Backend where() const { return where_; }
  std::size_t size() const { return size_; }
  std::byte* data() const { return memory_.get(); }

  void clear() { size_ = 0; }

  /// Adds uninitialised room, which may move what was there.
  template <class T>
  Placed<T> extend(std::size_t count) {
    return {where_, {reinterpret_cast<T*>(grow(count * sizeof(T))), count}};
  }

  template <class T>
  void append(Backend from, std::span<T const> values) {
    if (!values.empty()) copy(Placed<T const>{from, values}, extend<T>(values.size()));
  }

 private:
  std::byte* grow(std::size_t bytes);

  Backend where_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  std::unique_ptr<std::byte, void (*)(void*)> memory_{nullptr, nullptr};
};

/// `array` itself if it is in the memory of the `stage`, and otherwise its copy there.
template <class T>
std::span<T const> bring(Placed<T const> array, Buffer& stage) {
  if (array.where == stage.where()) return array.values;
  stage.clear();
  Placed<T> const room = stage.extend<T>(array.values.size());
  copy(array, room);
  return room.values;
}

}  // namespace kodet::python
