#pragma once

#include <kodet/backends/crew_tasks.hpp>
#include <kodet/backends/out_of_memory.hpp>
#include <kodet/core/math.hpp>

namespace kodet {

/// Images one after another, as (image, row, column), in the memory of `Exec`.
template <class T, class Exec>
using Stack = Kokkos::View<T***, Kokkos::LayoutRight, typename Exec::memory_space>;

/// A stack in a reusable buffer, valid until the buffer next grows.
template <class T, class Exec>
Stack<T, Exec> reserve_stack(Exec const& exec, Array<T, Exec>& buffer, char const* label, std::size_t images,
                             std::size_t rows, std::size_t columns) {
  T* const data = with_memory_advice(exec, "take fewer or smaller images at a time", [&] {
    return reserve<T>(exec, buffer, label, images * rows * columns).data();
  });
  return Stack<T, Exec>(data, images, rows, columns);
}

/// `count` images of a stack, from `first`. The result does not keep the memory alive.
template <class View>
View images_of(View const& stack, std::size_t first, std::size_t count) {
  return View(stack.data() + first * stack.extent(1) * stack.extent(2), count, stack.extent(1),
              stack.extent(2));
}

/// Throws InputError unless the stack, which the message calls `name`, has this shape.
template <class View>
void require_shape(View const& stack, char const* name, std::size_t images, std::size_t rows,
                   std::size_t columns) {
  if (stack.extent(0) == images && stack.extent(1) == rows && stack.extent(2) == columns) return;
  throw InputError("the ", name, " are ", stack.extent(0), " x ", stack.extent(1), " x ", stack.extent(2),
                   ", but should be ", images, " x ", rows, " x ", columns);
}

namespace detail {

template <class Body, bool Gpu>
struct PixelLoop {
  Body body;
  unsigned rows;
  int columns;
  unsigned threads_per_row;

  KOKKOS_FUNCTION void operator()(unsigned index) const {
    unsigned const step = Gpu ? threads_per_row : 1;
    unsigned const line = index / step;
    // A local copy cannot alias what the body writes, so a CPU keeps it in registers.
    Body const local = body;
    int const image = line / rows;
    int const row = line % rows;
    int const end = columns;
    for (int column = index % step; column < end; column += step) local(image, row, column);
  }
};

}  // namespace detail

/// Enqueues body(image, row, column) for each pixel of a stack. A CPU thread takes whole rows; GPU threads
/// take neighbouring columns. The body is copied for each row, so it should hold pointers, not Views.
template <class Exec, class Body>
void for_each_pixel(Exec const& exec, char const* label, std::int64_t images, std::int64_t rows,
                    std::int64_t columns, Body const& body) {
  constexpr std::int64_t warp = 32;
  // Threads share the work of finding their row only if there are enough to fill a GPU.
  std::int64_t const columns_per_thread = images * rows * columns > 1 << 20 ? 4 : 1;
  std::int64_t const threads_per_row =
      is_gpu<Exec> ? divide_up(columns, warp * columns_per_thread) * warp : 1;
  std::int64_t const count = images * rows * threads_per_row;
  if (count >= std::int64_t{1} << (is_gpu<Exec> ? 32 : 31)) {
    throw InputError("a stack of ", images, " x ", rows, " x ", columns, " is too large for one call");
  }
  detail::PixelLoop<Body, is_gpu<Exec>> const loop = {
      body, static_cast<unsigned>(rows), static_cast<int>(columns), static_cast<unsigned>(threads_per_row)};
  if constexpr (is_gpu<Exec>) {
    Kokkos::parallel_for(label, Range<Exec>(exec, 0, count), loop);
  } else {
    crew::for_each_task(exec, label, static_cast<int>(count), loop);
  }
}

/// The same for the pixels of `stack`.
template <class Exec, class View, class Body>
void for_each_pixel(Exec const& exec, char const* label, View const& stack, Body const& body) {
  for_each_pixel(exec, label, stack.extent(0), stack.extent(1), stack.extent(2), body);
}

/// A stack as a bare pointer, for the bodies of for_each_pixel.
template <class T>
struct Pixels {
  T* data = nullptr;
  int images = 0;
  int rows = 0;
  int columns = 0;

  Pixels() = default;
  template <class View>
  Pixels(View const& stack)
      : data(stack.data()),
        images(stack.extent_int(0)),
        rows(stack.extent_int(1)),
        columns(stack.extent_int(2)) {}

  KODET_FUNCTION T& operator()(int image, int row, int column) const {
    return data[(static_cast<std::int64_t>(image) * rows + row) * columns + column];
  }
};

}  // namespace kodet
