#pragma once

#include <kodet/geometry/direction_sort.hpp>

namespace kodet {

/// Traces batches of rays. Reusing one caster reuses its memory; give each thread its own.
template <class Exec>
class RayCaster {
 public:
  /// Enqueues the search for each ray's nearest triangle. hits[i] belongs to rays[i].
  void nearest_hits(Exec const& exec, Geometry<Exec> const& geometry, Array<Ray const, Exec> const& rays,
                    Array<RayHit, Exec> const& hits);

 private:
  DirectionSorter<Exec> sorter_;
};

}  // namespace kodet
