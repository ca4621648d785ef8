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

/// The most faces that one boundary can have.
inline constexpr int max_touching = 12;

/// Finds the nearest crossing, and those that touch it.
struct NearestAndNeighbours {
  float limit;
  bvh::Crossing*
      crossings;  ///< Room for max_touching, apart from what stays in registers. The nearest is first.
  int count = 0;  ///< More than the room if some were left out.

  KODET_FUNCTION void add(bvh::Crossing const& crossing) {
    if (static_cast<float>(crossing.distance - crossing.contact) > limit) return;
    if (count == 0) {
      count = 1;
    } else {
      bvh::Crossing const nearest = crossings[0];
      if (crossing.is_of_same_face(nearest)) return;
      auto const gap = static_cast<float>(crossing.distance - nearest.distance);
      if (std::fabs(gap) <= kodet::max(crossing.contact, nearest.contact)) {
        crossings[kodet::min(count++, max_touching - 1)] = gap < 0 ? nearest : crossing;
      } else if (gap < 0) {
        count = 1;
      }
      if (gap >= 0) return;
    }
    crossings[0] = crossing;
    limit = bvh::upper_bound(crossing.distance + crossing.contact);
  }
};

}  // namespace kodet
