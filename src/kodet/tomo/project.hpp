#pragma once

#include <kodet/backends/stack.hpp>
#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo {
namespace detail {

/// A projection's rays cross the lines of a slice: its rows, or its columns if the rays are nearer to the
/// rows' direction. Pixel x of line y lies on the ray origin + x across + y along. All are in units of 2^-32.
struct MarchedRow {
  std::int64_t origin;
  std::int64_t across;  ///< From the root of 1/2 to 1.
  std::int64_t along;
  std::int64_t slope;  ///< The pixels by which a ray moves from line to line.
  float spacing;       ///< The pixels between two rays, in units of 1.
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

  /// Enqueues (slice, y, x) to (slice, angle, column). Multiples of 8 slices are the quickest.
  void apply(Exec const& exec, Stack<float const, Exec> const& slices, Stack<float, Exec> const& sinograms);

  static std::size_t workspace_bytes(Sampling const& sampling, int slices);

 private:
  Sampling sampling_;
  Array<detail::MarchedRow, Exec> rows_;  ///< In order of direction.
  Array<float, Exec> workspace_;
};

}  // namespace kodet::tomo
