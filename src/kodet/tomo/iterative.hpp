#pragma once

#include <kodet/tomo/backproject.hpp>
#include <kodet/tomo/project.hpp>

namespace kodet::tomo {

/// Least-squares fits of slices to their sinograms, from a start at zero. Each slice is a problem of its own.
/// The region must hold the whole object, since whatever lies outside it has nowhere to go.
template <class Exec>
class IterativeSolver {
 public:
  IterativeSolver(Exec const& exec, Sampling const& sampling);

  /// The simultaneous iterative reconstruction technique.
  void sirt(Exec const& exec, Stack<float const, Exec> const& sinograms, Stack<float, Exec> const& slices,
            int iterations);

  /// Conjugate gradients on the normal equations. It waits for `exec` in each iteration.
  void cgls(Exec const& exec, Stack<float const, Exec> const& sinograms, Stack<float, Exec> const& slices,
            int iterations);

  static std::size_t workspace_bytes(Sampling const& sampling, int slices);

 private:
  using Floats = Stack<float, Exec>;
  Floats sinogram_room(Exec const& exec, int buffer, int count);
  Floats slice_room(Exec const& exec, int buffer, int count);

  Sampling sampling_;
  Projector<Exec> projector_;
  Backprojector<Exec> backprojector_;
  Array<float, Exec> sinogram_buffers_[3];
  Array<float, Exec> slice_buffers_[2];
};

}  // namespace kodet::tomo
