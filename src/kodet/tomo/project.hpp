#pragma once

#include <kodet/backends/stack.hpp>
#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo {
namespace detail {

/// A projection's rays cross the lines of a slice: its rows, or its columns if the rays are nearer to the
/// rows' direction. Ray k meets line j at the pixel start + k spacing + j slope, in units of 2^-32.
struct MarchedRow {
  std::int64_t start;
  std::int64_t spacing;  ///< From 1 to the root of 2.
  std::int64_t slope;
  int projection;
  bool transposed;
  bool mirrored;  ///< Rays are counted from the detector's last column.
};

}  // namespace detail

/// Forward projection, as the exact transpose of Backprojector.
template <class Exec>
class Projector {
 public:
  Projector(Exec const& exec, Sampling const& sampling);

  /// Enqueues (slice, y, x) to (slice, angle, column).
  void apply(Exec const& exec, Stack<float const, Exec> const& slices, Stack<float, Exec> const& sinograms);

  static std::size_t workspace_bytes(Sampling const& sampling, int slices);

 private:
  Sampling sampling_;
  Array<detail::MarchedRow, Exec> rows_;  ///< In order of direction.
  Array<float, Exec> lines_;
};

}  // namespace kodet::tomo
