#pragma once

#include <kodet/core/vec3.hpp>

namespace kodet {

/// A 3 x 3 matrix, the identity by default.
struct Matrix3 {
  Vec3d rows[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

  KODET_FUNCTION Vec3d operator*(Vec3d v) const {
    return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)};
  }
  KODET_FUNCTION Vec3d transposed_times(Vec3d v) const {
    return v.x * rows[0] + v.y * rows[1] + v.z * rows[2];
  }
  KODET_FUNCTION double determinant() const { return dot(rows[0], cross(rows[1], rows[2])); }

  KODET_FUNCTION Matrix3 inverse() const {
    double const scale = 1 / determinant();
    Vec3d const a = scale * cross(rows[1], rows[2]);
    Vec3d const b = scale * cross(rows[2], rows[0]);
    Vec3d const c = scale * cross(rows[0], rows[1]);
    return {{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}}};
  }
};

/// The rotation that turns the z axis into the unit vector `direction`.
KODET_FUNCTION Matrix3 rotation_from_z_to(Vec3d direction) {
  Vec3d const a = perpendicular(direction);
  Vec3d const b = cross(direction, a);
  return {{{a.x, b.x, direction.x}, {a.y, b.y, direction.y}, {a.z, b.z, direction.z}}};
}

/// world = rotation * local + position. The rotation may also mirror.
struct Transform {
  Vec3d position{};
  Matrix3 rotation{};

  KODET_FUNCTION Vec3d operator()(Vec3d local) const { return rotation * local + position; }
};

}  // namespace kodet
