#pragma once

#include <kodet/tomo/backproject.hpp>
#include <kodet/tomo/project.hpp>

namespace kodet::tomo {

/// Least-squares fits of slices to their sinograms, from a start at zero. Each slice is a problem of its own.
/// The region must hold the whole object, since whatever lies outside it has nowhere to go.
/// A call waits to see that the sinograms are finite, and enqueues the rest.
template <class Exec>
class IterativeSolver {
 public:
  IterativeSolver(Exec const& exec, Sampling const& sampling);

  /// The simultaneous iterative reconstruction technique.
  void sirt(Exec const& exec, Stack<float const, Exec> const& sinograms, Stack<float, Exec> const& slices,
            int iterations);

  /// Conjugate gradients on the normal equations.
  void cgls(Exec const& exec, Stack<float const, Exec> const& sinograms, Stack<float, Exec> const& slices,
            int iterations);

  static std::size_t workspace_bytes(Sampling const& sampling, int slices);

 private:
  using Floats = Stack<float, Exec>;
  struct Room {
    Floats sinograms[2];
    Floats slices[2];
  };

  /// Checks the arguments, and sets the slices to zero.
  Room begin(Exec const& exec, Stack<float const, Exec> const& sinograms, Floats const& slices,
             int iterations);

  Sampling sampling_;
  Projector<Exec> projector_;
  Backprojector<Exec> backprojector_;
  Array<float, Exec> buffers_[5];
  Array<double, Exec> sums_;
};

}  // namespace kodet::tomo
