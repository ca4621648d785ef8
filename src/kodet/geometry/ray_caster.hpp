#pragma once

#include <kodet/backends/sort.hpp>
#include <kodet/geometry/geometry.hpp>

namespace kodet {

/// Traces batches of rays. Reusing one caster reuses its memory; give each thread its own.
template <class Exec>
class RayCaster {
 public:
  /// Enqueues the search for each ray's nearest triangle. hits[i] belongs to rays[i].
  /// For a large batch it first waits for `exec`, to see whether the rays need sorting.
  void nearest_hits(Exec const& exec, Geometry<Exec> const& geometry, Array<Ray const, Exec> const& rays,
                    Array<RayHit, Exec> const& hits);

 private:
  std::uint32_t const* tracing_order(Exec const& exec, Geometry<Exec> const& geometry,
                                     Array<Ray const, Exec> const& rays);

  PairSorter<Exec, std::uint32_t> sorter_;
};

}  // namespace kodet
