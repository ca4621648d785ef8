#pragma once

#include <kodet/backends/stack.hpp>

/// Host arrays as stacks. A back end that works in the host's memory uses them where they are.
namespace kodet::tomo::detail {

/// The stack for a host array, whose size says how many images it holds. Nothing is copied.
template <class T, class Exec>
Stack<T, Exec> stand_in(Exec const& exec, std::span<T> values, std::size_t rows, std::size_t columns,
                        Array<std::remove_const_t<T>, Exec>& buffer) {
  std::size_t const images = values.size() / (rows * columns);
  if (images * rows * columns != values.size()) {
    throw InputError(text(values.size()), " values are not a whole number of images of ", rows, " x ",
                     columns);
  }
  if constexpr (is_gpu<Exec>) {
    return reserve_stack<std::remove_const_t<T>>(exec, buffer, "kodet::tomo::staged", images, rows, columns);
  } else {
    return Stack<T, Exec>(values.data(), images, rows, columns);
  }
}

/// Enqueues the copy of a host array to its stand-in.
template <class T, class Exec>
Stack<T const, Exec> copy_in(Exec const& exec, std::span<T const> values, std::size_t rows,
                             std::size_t columns, Array<T, Exec>& buffer) {
  auto stack = stand_in<T const>(exec, values, rows, columns, buffer);
  if (is_gpu<Exec> && !values.empty()) {
    Kokkos::deep_copy(exec, slice(buffer, 0, values.size()), HostSpan<T const>(values.data(), values.size()));
  }
  return stack;
}

/// Copies a stack to a host array of its size, unless it is that array, and waits.
template <class Exec>
void copy_out(Exec const& exec, Stack<float, Exec> const& stack, std::span<float> values) {
  if (stack.data() != values.data()) {
    Kokkos::deep_copy(exec, HostSpan<float>(values.data(), values.size()),
                      Array<float, Exec>(stack.data(), stack.size()));
  }
  exec.fence();
}

}  // namespace kodet::tomo::detail
