#pragma once

#include <kodet/geometry/traversal.hpp>

namespace kodet {

struct alignas(16) Ray {
  Vec3f origin;
  Vec3f direction;  ///< Of any length but 0.
  float max_distance = infinity;
};

struct alignas(16) RayHit {
  float distance =
      infinity;  ///< In mm. Infinite for a miss, and NaN for a ray that is not finite or has no direction.
  std::uint32_t placement = bvh::none;
  std::uint32_t part = bvh::none;      ///< Of the placed solid.
  std::uint32_t triangle = bvh::none;  ///< Of that part's mesh.

  KODET_FUNCTION bool found() const { return placement != bvh::none; }
};

namespace bvh {

/// A float no smaller than `distance`.
KODET_FUNCTION float upper_bound(double distance) { return static_cast<float>(distance) * (1 + 0x1p-22F); }

struct NearestCrossing {
  float limit;
  double distance;
  std::uint32_t slot = none;
  std::uint32_t instance = none;

  KODET_FUNCTION void add(Crossing const& crossing) {
    if (crossing.distance >= distance) return;
    distance = crossing.distance;
    slot = crossing.slot;
    instance = crossing.instance;
    limit = upper_bound(distance);
  }
};

/// The search for a ray's nearest hit, before and after the tree is gone through.
struct HitQuery : NearestCrossing {
  Vec3f direction;                     ///< Of a length that the tree can take.
  float stretch = __builtin_nanf("");  ///< That length; NaN for an unusable ray.

  KODET_FUNCTION HitQuery() : NearestCrossing{0, 0} {}

  KODET_FUNCTION HitQuery(Vec3d origin, Vec3f given, float max_distance) : HitQuery() {
    float const largest = largest_magnitude(given);
    if (!(is_finite(Vec3f(origin)) && is_finite(given) && largest > 1e-37F) || std::isnan(max_distance))
      return;
    // Scaling by a power of two leaves the direction exactly as given.
    direction = (1 / bit_cast<float>(bit_cast<std::uint32_t>(largest) & 0x7F800000)) * given;
    stretch = length(direction);
    distance = limit = max_distance / stretch;
  }

  KODET_FUNCTION bool needs_search() const { return limit > 0; }

  template <class Node>
  KODET_FUNCTION RayHit hit(Tree<Node> const& tree) const {
    if (slot == none) return {std::isnan(stretch) ? stretch : infinity};
    TriangleSource const source = tree.sources[slot];
    return {static_cast<float>(distance * stretch), tree.placement(slot, instance), source.part,
            source.triangle};
  }
};

}  // namespace bvh

/// The nearest triangle ahead of `origin` and nearer than `max_distance`, for use inside a kernel.
/// `tree` comes from Geometry::tree().
template <class Node>
KODET_FUNCTION RayHit nearest_hit(bvh::Tree<Node> const& tree, Vec3d origin, Vec3f direction,
                                  float max_distance = infinity) {
  bvh::HitQuery query(origin, direction, max_distance);
  if (query.needs_search()) bvh::traverse(tree, origin, query.direction, query);
  return query.hit(tree);
}

}  // namespace kodet
