#pragma once

#include <kodet/backends/fft.hpp>
#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo {
namespace detail {

/// The line through the origin of Fourier space on which a projection's spectrum lies.
struct SpectrumLine {
  double origin;  ///< The column under the middle of the slice, as a share of the padded row.
  int projection;
};

}  // namespace detail

/// Backprojector's result in O(N^2 log N): each row's spectrum is spread on a grid, which is transformed
/// back. It is meant for filtered sinograms, whose back-projection fades away outside the slice.
template <class Exec>
class FourierBackprojector {
 public:
  FourierBackprojector(Exec const& exec, Sampling const& sampling);

  /// Enqueues (slice, angle, column) to (slice, y, x). Multiples of 8 slices are the quickest.
  void apply(Exec const& exec, Stack<float const, Exec> const& sinograms, Stack<float, Exec> const& slices);

  static std::size_t workspace_bytes(Sampling const& sampling, int slices = 1024);

 private:
  template <int Slices>
  void apply_to_groups(Exec const& exec, Stack<float const, Exec> const& sinograms,
                       Stack<float, Exec> const& slices);

  Sampling sampling_;
  int row_length_;
  int grid_size_;
  int round_slices_;
  Array<detail::SpectrumLine, Exec> lines_;  ///< In order of direction.
  Array<ComplexFloat, Exec> directions_;
  Array<int, Exec> lines_before_;  ///< For equal steps of direction.
  Array<float, Exec> gains_;
  Array<ComplexFloat, Exec> transformed_;  ///< First the rows, then the grids.
  Array<float, Exec> samples_;
  Fft<Exec> fft_;
};

}  // namespace kodet::tomo
