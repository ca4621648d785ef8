#pragma once

#include <kodet/core/vec3.hpp>

namespace kodet {

/// A ball in the middle of a scene that no triangle touches. Most optical detectors are little else,
/// and a ray needs no search inside it.
struct Hollow {
  Vec3d centre;
  float radius = 0;

  /// How far a ray stays inside, in units of `direction`; 0 if it starts outside.
  KODET_FUNCTION float exit_distance(Vec3d origin, Vec3f direction) const {
    Vec3f const from(origin - centre);
    float const room = square(radius) - dot(from, from);
    if (!(room > 0)) return 0;
    float const size = dot(direction, direction);
    float const along = dot(from, direction);
    return kodet::max((std::sqrt(square(along) + size * room) - along) / size, 0.0F);
  }
};

}  // namespace kodet
