#pragma once

#include <kodet/backends/stack.hpp>

namespace kodet {

/// The columns from `begin` up to `end`.
struct Columns {
  int begin;
  int end;
};

namespace detail {

template <class Rows>
struct PixelOfRow {
  Rows rows;

  KOKKOS_FUNCTION void operator()(int image, int row, int column) const { rows(image, row)(column); }
};

template <class Row>
void do_row(Row const line, int columns) {
  constexpr int run = 128;
  Columns const plain = line.plain_columns();
  int const begin = clamp(plain.begin, 0, columns);
  int const end = clamp(plain.end, begin, columns);
  for (int column = 0; column < begin; ++column) line(column);
  for (int first = begin; first < end; first += run) {
    int const last = min(first + run, end);
    int missed = 0;
#pragma omp simd reduction(| : missed)
    for (int column = first; column < last; ++column) missed |= line.plain(column) ? 0 : 1;
    for (int column = first; missed != 0 && column < last; ++column) {
      if (!line.plain(column)) line(column);
    }
  }
  for (int column = end; column < columns; ++column) line(column);
}

}  // namespace detail

/// for_each_pixel() for work that a CPU should do in vectors, although edges or rare pixels need branches.
/// rows(image, row) gives an object `line`, and line(column) does any pixel of it. Within
/// line.plain_columns(), line.plain(column) does the same without a branch, or else returns false.
template <class Exec, class View, class Rows>
void for_each_row(Exec const& exec, char const* label, View const& stack, Rows const& rows) {
  if constexpr (is_gpu<Exec>) {
    for_each_pixel(exec, label, stack, detail::PixelOfRow<Rows>{rows});
  } else {
    std::int64_t const height = stack.extent(1);
    Kokkos::parallel_for(label, Range<Exec>(exec, 0, stack.extent(0) * height), [&](std::int64_t line) {
      detail::do_row(rows(static_cast<int>(line / height), static_cast<int>(line % height)),
                     stack.extent_int(2));
    });
  }
}

}  // namespace kodet
