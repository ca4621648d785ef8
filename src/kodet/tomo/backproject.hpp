#pragma once

#include <array>

#include <kodet/backends/stack.hpp>
#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo {
namespace detail {

/// A projection as the kernel takes it: mirrored, if need be, to make dx positive.
struct alignas(16) SortedRow {
  Direction direction;
  int source;  ///< Twice the projection's index, plus 1 if it is mirrored; -1 for a row of zeros.
};

/// The projections by sector, each sector filled up to whole stages.
template <class Exec>
struct SortedRows {
  Array<SortedRow, Exec> rows;
  std::array<int, 4> sector_ends{};
};

}  // namespace detail

/// Back-projection by linear interpolation, without a filter or weights. Rows are zero beyond the detector.
template <class Exec>
class Backprojector {
 public:
  Backprojector(Exec const& exec, Sampling const& sampling);

  /// Enqueues (slice, angle, column) to (slice, y, x). Multiples of 8 slices are the quickest.
  void apply(Exec const& exec, Stack<float const, Exec> const& sinograms, Stack<float, Exec> const& slices);

  /// The memory that a call on `slices` slices takes.
  static std::size_t workspace_bytes(Sampling const& sampling, int slices);

 private:
  Sampling sampling_;
  detail::SortedRows<Exec> rows_for_groups_;
  detail::SortedRows<Exec> rows_for_singles_;
  Array<float, Exec> table_;
};

}  // namespace kodet::tomo
