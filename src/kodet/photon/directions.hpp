#pragma once

#include <kodet/core/vec3.hpp>

// Random unit vectors, from uniform numbers.
namespace kodet {

KODET_FUNCTION Vec3f random_across(Vec3f axis, float u) {
  Vec3f const first = perpendicular(axis);
  CosSin const angle = on_circle(u);
  return angle.cos * first + angle.sin * cross(axis, first);
}

KODET_FUNCTION Vec3f random_on_cone(Vec3f axis, float cosine, float u) {
  return renormalized(cosine * axis +
                      std::sqrt(kodet::max((1 - cosine) * (1 + cosine), 0.0F)) * random_across(axis, u));
}

KODET_FUNCTION Vec3f random_isotropic(float u, float v) { return random_on_cone({0, 0, 1}, 2 * u - 1, v); }

/// Dipole radiation: the density goes as the squared sine of the angle to `axis`.
KODET_FUNCTION Vec3f random_dipole(Vec3f axis, float u, float v) {
  // The cosine is +-(1 - y), where y^2 (3 - y) = 4 tail. One Newton step takes a rough root to within 4e-6.
  float const tail = kodet::min(u, 1 - u);
  float const t = std::sqrt(2 * tail);
  float const rough = t * (0.8165F + t * (0.0775F + 0.106F * t));
  float const y = rough - (square(rough) * (3 - rough) - 4 * tail) / (3 * rough * (2 - rough));
  return random_on_cone(axis, std::copysign(1 - y, u - 0.5F), v);
}

/// The cosine of Henyey and Greenstein's phase function with the mean `g`, in a form that holds at g = 0.
KODET_FUNCTION float henyey_greenstein_cosine(float g, float u) {
  float const ratio = (1 + g) / kodet::max((1 - g) * (1 - u) + (1 + g) * u, 1e-15F);
  return kodet::min(2 * u * square(ratio) * (1 - g * (1 - u)) - 1, 1.0F);
}

/// The part of `vector` across the unit `direction`, made a unit vector; any such if there is no part.
KODET_FUNCTION Vec3f unit_across(Vec3f direction, Vec3f vector) {
  // Two cross products stay transverse where a subtraction would cancel.
  Vec3f const side = cross(vector, direction);
  return dot(side, side) > 1e-12F ? normalized(cross(direction, side)) : perpendicular(direction);
}

}  // namespace kodet
