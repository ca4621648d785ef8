#pragma once

#include <kodet/backends/stack.hpp>
#include <kodet/backends/transfer.hpp>
#include <kodet/tomo/geometry.hpp>

/// Host arrays as stacks. A back end that works in the host's memory uses them where they are.
namespace kodet::tomo::detail {

struct ImageShape {
  char const* name;  ///< Of a stack of them.
  std::size_t rows;
  std::size_t columns;

  std::size_t size() const { return rows * columns; }

  std::size_t count_in(std::size_t values) const {
    if (values % size() == 0) return values / size();
    throw InputError(text(values), " values are not a whole number of images of ", rows, " x ", columns);
  }
};

inline ImageShape slice_shape(Geometry const& geometry) {
  Region const region = output_region(geometry);
  return {"slices", static_cast<std::size_t>(region.height), static_cast<std::size_t>(region.width)};
}

/// The stack for an array, whose size says how many images it holds. Nothing is copied. A `resident` array is
/// in the back end's memory already.
template <class T, class Exec>
Stack<T, Exec> stand_in(Exec const& exec, std::span<T> values, ImageShape const& shape,
                        Array<std::remove_const_t<T>, Exec>& buffer, bool resident = false) {
  std::size_t const images = shape.count_in(values.size());
  if (resident || !is_gpu<Exec>) return Stack<T, Exec>(values.data(), images, shape.rows, shape.columns);
  return reserve_stack<std::remove_const_t<T>>(exec, buffer, "kodet::tomo::staged", images, shape.rows,
                                               shape.columns);
}

/// Copies an array to its stand-in, unless it is that array.
template <class T, class Exec>
Stack<T const, Exec> copy_in(Exec const& exec, std::span<T const> values, ImageShape const& shape,
                             Array<T, Exec>& buffer, bool resident) {
  auto stack = stand_in<T const>(exec, values, shape, buffer, resident);
  if (stack.data() != values.data() && !values.empty())
    copy_from_host(exec, {values.data(), values.size_bytes()}, values.size_bytes(), buffer.data());
  return stack;
}

/// Copies a stack to a host array of its size, unless it is that array, and waits.
template <class Exec>
void copy_out(Exec const& exec, Stack<float, Exec> const& stack, std::span<float> values) {
  if (stack.data() != values.data()) copy_to_host(exec, stack.data(), values.size_bytes(), values.data());
  exec.fence();
}

}  // namespace kodet::tomo::detail
