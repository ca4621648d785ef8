#pragma once

#include <type_traits>

#include <kodet/geometry/bvh_layout.hpp>

namespace kodet::bvh {

/// Where a ray passes through a triangle.
struct Crossing {
  double distance;
  float contact;  ///< Along the ray, how near another face must be to touch this one.
  std::uint32_t slot;
  std::uint32_t instance;  ///< `none` in the top level.

  KODET_FUNCTION bool is_of_same_face(Crossing const& other) const {
    return slot == other.slot && instance == other.instance;
  }
};

/// Bounds the rounding error of the triangle test, for each mm of a triangle's longest edge.
KODET_FUNCTION float rounding_bound(Frame const& frame, Vec3d origin) {
  return 0x1p-46F * (frame.scale + largest_magnitude(Vec3f(origin)));
}

/// Moller and Trumbore's test in double precision, with each edge moved outward by its rounding error.
/// Neighbours therefore overlap, also across instances, and no ray can pass between them.
/// `T` is a double, or a vector register of them.
template <class T>
struct Passage {
  decltype(T{} < T{}) crosses;
  T area;  ///< Twice the triangle's, as the ray sees it.
  T distance_times_area;

  KODET_FUNCTION Passage(Vec3<T> a, Vec3<T> b, Vec3<T> c, Vec3<T> origin, Vec3<T> direction, T slack) {
    Vec3<T> const ab = b - a;
    Vec3<T> const ac = c - a;
    Vec3<T> const from_a = origin - a;
    Vec3<T> const p = cross(direction, ac);
    Vec3<T> const q = cross(from_a, ab);
    T const determinant = dot(ab, p);
    T sign;
    if constexpr (std::is_same_v<T, double>) {
      sign = std::copysign(1.0, determinant);
      area = std::fabs(determinant);
    } else {
      sign = determinant < 0 ? T{} - 1 : T{} + 1;
      area = sign * determinant;
    }
    T const u = sign * dot(from_a, p);
    T const v = sign * dot(direction, q);
    distance_times_area = sign * dot(ac, q);
    // A triangle seen edge-on is covered by its neighbours' slack.
    crosses = (u >= -slack) & (v >= -slack) & (u + v <= area + slack) & (4 * area > slack) &
              (distance_times_area > 0);
  }
};

KODET_FUNCTION Passage<double> passage_through(Triangle const& triangle, Vec3d origin, Vec3d direction,
                                               float rounding) {
  return {Vec3d(triangle.a), Vec3d(triangle.b),
          Vec3d(triangle.c), origin,
          direction,         triangle.longest_edge * rounding};
}

KODET_FUNCTION Crossing crossing_of(Triangle const& triangle, std::uint32_t slot, std::uint32_t instance,
                                    double distance_times_area, double inverse_area) {
  return {distance_times_area * inverse_area, triangle.contact_volume * static_cast<float>(inverse_area),
          slot, instance};
}

}  // namespace kodet::bvh
