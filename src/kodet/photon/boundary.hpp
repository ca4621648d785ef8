#pragma once

#include <kodet/photon/scene_ref.hpp>

namespace kodet {

/// The next boundary on a ray: one face, or several that touch.
///
/// A photon never sits on a face. It stops a skin's width short, on the stretch of its ray that is known
/// to be free, and if it goes through it resumes as far beyond. That is why none can leak.
struct Boundary {
  double stop = infinity;  ///< Infinite if there is no boundary.
  float depth = 0;         ///< From `stop` to where the photon resumes.
  Face face{};
  bool more_surfaces = false;  ///< Another touching face's surface acts after this one's.

  KODET_FUNCTION bool found() const { return stop < infinity; }
};

/// The distance along a ray that keeps a photon clear of a face at `distance`.
KODET_FUNCTION float clearance(bvh::Frame const& frame, double distance, float cosine) {
  return (frame.skin() + 0x1p-46F * static_cast<float>(distance)) / cosine;
}

KODET_FUNCTION Boundary boundary_between(bvh::Frame const& frame, Face const& face, double first,
                                         double last) {
  double const margin = clearance(frame, first, face.cosine);
  double const stop = kodet::max(first - margin, 0.0);
  return {stop, static_cast<float>(last + margin - stop) * (1 + 0x1p-23F), face};
}

/// Finds the nearest crossing, and whether any other touches it.
struct NearestAndNeighbours {
  float limit;
  bvh::Crossing nearest{infinity, 0, bvh::none, bvh::none};
  bool crowded = false;

  KODET_FUNCTION void add(bvh::Crossing const& crossing) {
    if (static_cast<float>(crossing.distance - crossing.contact) > limit) return;
    if (crossing.slot == nearest.slot && crossing.instance == nearest.instance) return;
    auto const gap = static_cast<float>(crossing.distance - nearest.distance);
    bool const touches = std::fabs(gap) <= kodet::max(crossing.contact, nearest.contact);
    crowded = touches || (crowded && gap >= 0);
    if (gap < 0) {
      nearest = crossing;
      limit = bvh::upper_bound(crossing.distance + crossing.contact);
    }
  }
};

}  // namespace kodet
