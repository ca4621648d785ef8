#pragma once

#include <kodet/backends/instructions.hpp>
#include <kodet/backends/stack.hpp>

namespace kodet::tomo::detail {

template <int Width, int Power, class Sample, class Sum>
struct ColumnSums {
  Pixels<Sample const> stack;
  double factor;
  Sum* sums;

  /// Summed in pairs, this many rows' loads are under way together.
  static constexpr int batch = 16;

  template <int Rows>
  KODET_FUNCTION double sum_down(Sample const* top) const {
    if constexpr (Rows == 1) {
      return Power == 1 ? *top : square<double>(*top);
    } else {
      return sum_down<Rows / 2>(top) + sum_down<Rows / 2>(top + std::int64_t{Rows / 2} * stack.columns);
    }
  }

  KOKKOS_FUNCTION void operator()(int image, int strip, int place) const {
    int const first = (strip + place) * Width;
    int const count = Width == 1 ? 1 : kodet::min(Width, stack.columns - first);
    double totals[Width] = {};
    int row = 0;
    if constexpr (Width == 1) {
      for (; row + batch <= stack.rows; row += batch) totals[0] += sum_down<batch>(&stack(image, row, first));
    }
    for (; row < stack.rows; ++row) {
      Sample const* const values = &stack(image, row, first);
      for (int i = 0; i < count; i += 64 / sizeof(Sample))
        prefetch(values + i, std::int64_t{2} * stack.columns);
      for (int i = 0; i < count; ++i) totals[i] += sum_down<1>(values + i);
    }
    for (int i = 0; i < count; ++i)
      sums[std::int64_t{image} * stack.columns + first + i] = factor * totals[i];
  }
};

/// Enqueues `factor` times the sum down each column of the values (`Power` 1) or their squares (2), in double
/// precision and a fixed order. `sums` is (image, column).
template <int Power, class Exec, class Sample, class Sum>
void sum_columns(Exec const& exec, char const* label, Pixels<Sample const> const& stack, double factor,
                 Sum* sums) {
  // A GPU's threads take neighbouring columns, and a CPU's whole strips.
  constexpr int width = is_gpu<Exec> ? 1 : 1024;
  int const strips = divide_up(stack.columns, width);
  for_each_pixel(exec, label, stack.images, is_gpu<Exec> ? 1 : strips, is_gpu<Exec> ? strips : 1,
                 ColumnSums<width, Power, Sample, Sum>{stack, factor, sums});
}

}  // namespace kodet::tomo::detail
