#pragma once

#include <kodet/backends/fft.hpp>

namespace kodet::tomo {

/// Paganin's phase retrieval for a sample of one material: a low-pass filter on each frame's transmission.
template <class Exec>
class PaganinFilter {
 public:
  /// `length` is in pixels, from paganin_length().
  explicit PaganinFilter(double length);

  /// Enqueues the filter in place. Frames are extended by their edge values.
  void apply(Exec const& exec, Stack<float, Exec> const& frames);

  static std::size_t workspace_bytes(Exec const& exec, double length, int rows, int columns);

 private:
  double length_;
  Array<ComplexFloat, Exec> padded_;
  Fft<Exec> fft_;
};

}  // namespace kodet::tomo
