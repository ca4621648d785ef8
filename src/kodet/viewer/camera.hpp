#pragma once

#include <kodet/geometry/box.hpp>
#include <kodet/geometry/hollow.hpp>

namespace kodet {

struct Camera {
  Vec3d position{};
  Vec3d target{1, 0, 0};
  Vec3d up{0, 0, 1};           ///< If it lies along the line of sight, another axis stands in.
  double field_of_view = 0.7;  ///< From the picture's top to its bottom, in rad.
  double shift = 0;  ///< Moves the picture's frame down by this many of its heights, and turns nothing.

  void validate() const;
};

/// Sees all of a ball from obliquely above, in a picture `aspect` times as wide as it is high.
Camera outside_camera(Vec3d centre, double radius, double aspect);

/// Stands in a detector's hollow, with a wide view of the wall that `subject` is nearest to.
Camera inside_camera(Boxd const& bounds, Hollow const& hollow, Vec3d subject);

/// A camera's rays through a picture whose pixel (0, 0) spans 0 to 1 at the top left.
struct Projection {
  Projection(Camera const& camera, int width, int height);

  KODET_FUNCTION Vec3f direction(float x, float y) const {
    return normalized(focal_length * forward + (x - centre_x) * right + (y - centre_y) * down);
  }

  Vec3d origin;
  Vec3f forward, right, down;
  float centre_x, centre_y, focal_length;  ///< In pixels.
};

}  // namespace kodet
