#pragma once

#include <kodet/backends/fft.hpp>
#include <kodet/tomo/geometry.hpp>
#include <kodet/tomo/options.hpp>

namespace kodet::tomo {

/// What a filtered sinogram samples. It is wider than the detector for half-acquisition, where the filter
/// spreads each row beyond the side that cuts the object.
Sampling filtered_sampling(Geometry const& geometry);

/// Weights each row of a sinogram for its angle, extends it by its edge values and convolves it, so that
/// its back-projection is the slice.
template <class Exec>
class RowFilter {
 public:
  RowFilter(Exec const& exec, Geometry const& geometry, Filter filter);

  /// Enqueues (slice, angle, column) to the same with the columns of filtered_sampling().
  void apply(Exec const& exec, Stack<float const, Exec> const& sinograms, Stack<float, Exec> const& filtered);

  static std::size_t workspace_bytes(Exec const& exec, Geometry const& geometry, int slices);

 private:
  int columns_;
  int filtered_columns_;
  int columns_added_left_;
  float fade_rate_ = 0;
  Array<float, Exec> weights_;
  Array<float, Exec> axes_;
  Array<float, Exec> response_;
  Array<ComplexFloat, Exec> padded_;
  Fft<Exec> fft_;
};

}  // namespace kodet::tomo
