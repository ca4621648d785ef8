#pragma once

#include <kodet/geometry/bvh_layout.hpp>

namespace kodet::bvh {

/// Where a ray passes through a triangle.
struct Crossing {
  double distance;
  float contact;  ///< Along the ray, how near another face must be to touch this one.
  std::uint32_t slot;
  std::uint32_t instance;  ///< `none` in the top level.
};

/// Bounds the rounding error of the triangle test, for each mm of a triangle's longest edge.
KODET_FUNCTION float rounding_bound(Frame const& frame, Vec3d origin) {
  return 0x1p-46F * (frame.scale + largest_magnitude(Vec3f(origin)));
}

/// Moller and Trumbore's test in double precision, with each edge moved outward by its rounding error.
/// Neighbours therefore overlap, also across instances, and no ray can pass between them.
KODET_FUNCTION bool crosses(Triangle const& triangle, Vec3d origin, Vec3d direction, float rounding,
                            Crossing& crossing) {
  Vec3d const a(triangle.a);
  Vec3d const ab = Vec3d(triangle.b) - a;
  Vec3d const ac = Vec3d(triangle.c) - a;
  Vec3d const from_a = origin - a;
  Vec3d const p = cross(direction, ac);
  Vec3d const q = cross(from_a, ab);
  double const determinant = dot(ab, p);
  double const sign = std::copysign(1.0, determinant);
  double const area = std::fabs(determinant);
  double const u = sign * dot(from_a, p);
  double const v = sign * dot(direction, q);
  double const slack = triangle.longest_edge * rounding;
  // A triangle seen edge-on is covered by its neighbours' slack.
  if (!((u >= -slack) & (v >= -slack) & (u + v <= area + slack) & (4 * area > slack))) return false;

  double const inverse = 1 / area;
  crossing.distance = sign * dot(ac, q) * inverse;
  crossing.contact = triangle.contact_volume * static_cast<float>(inverse);
  return crossing.distance > 0;
}

}  // namespace kodet::bvh
