#pragma once

#include <kodet/backends/stack.hpp>
#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo {
namespace detail {

/// A projection that lies on column origin + i across + j along, for pixel i of line j, where the lines are
/// the slice's rows, or its columns if that makes |across| the larger.
struct MarchedRow {
  float across;
  float along;
  float origin;
  int transposed;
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
  Array<detail::MarchedRow, Exec> rows_;
  Array<float, Exec> lines_;
};

}  // namespace kodet::tomo
