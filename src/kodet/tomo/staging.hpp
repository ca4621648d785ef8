#pragma once

#include <kodet/backends/transfer.hpp>
#include <kodet/tomo/checks.hpp>
#include <kodet/tomo/reconstruct.hpp>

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

inline ImageShape sinogram_shape(Geometry const& geometry) {
  return {"sinograms", geometry.angles.size(), static_cast<std::size_t>(geometry.columns)};
}

inline ImageShape slice_shape(Geometry const& geometry) {
  Region const region = output_region(geometry);
  return {"slices", static_cast<std::size_t>(region.height), static_cast<std::size_t>(region.width)};
}

/// The stack for a host array, whose size says how many images it holds. Nothing is copied.
template <class T, class Exec>
Stack<T, Exec> stand_in(Exec const& exec, std::span<T> values, ImageShape const& shape,
                        Array<std::remove_const_t<T>, Exec>& buffer) {
  std::size_t const images = shape.count_in(values.size());
  if constexpr (is_gpu<Exec>) {
    return reserve_stack<std::remove_const_t<T>>(exec, buffer, "kodet::tomo::staged", images, shape.rows,
                                                 shape.columns);
  } else {
    return Stack<T, Exec>(values.data(), images, shape.rows, shape.columns);
  }
}

/// Copies a host array to its stand-in, unless it is that array.
template <class T, class Exec>
Stack<T const, Exec> copy_in(Exec const& exec, std::span<T const> values, ImageShape const& shape,
                             Array<T, Exec>& buffer) {
  auto stack = stand_in<T const>(exec, values, shape, buffer);
  if (is_gpu<Exec> && !values.empty())
    copy_from_host(exec, {values.data(), values.size_bytes()}, values.size_bytes(), buffer.data());
  return stack;
}

/// Copies a stack to a host array of its size, unless it is that array, and waits.
template <class Exec>
void copy_out(Exec const& exec, Stack<float, Exec> const& stack, std::span<float> values) {
  if (stack.data() != values.data()) copy_to_host(exec, stack.data(), values.size_bytes(), values.data());
  exec.fence();
}

/// Applies an operator to the images from number `first` of the stack `name`, if they are finite.
template <class Exec, template <class> class Operator>
void apply_to_part(Exec const& exec, Operator<Exec>& operation, char const* name, std::size_t first,
                   Stack<float const, Exec> const& input, Stack<float, Exec> const& output) {
  if constexpr (std::is_same_v<Operator<Exec>, Reconstructor<Exec>>) {
    operation.apply(exec, input, output, first);
  } else {
    require_finite(exec, input, name, first);
    operation.apply(exec, input, output);
  }
}

}  // namespace kodet::tomo::detail
