#include <kodet/core/error.hpp>
#include <kodet/geometry/mesh.hpp>
#include <kodet/viewer/camera.hpp>

namespace kodet {

void Camera::validate() const {
  constexpr double reach = 1000 * max_coordinate;
  for (Vec3d const point : {position, target, up}) {
    if (!is_finite(point) || largest_magnitude(point) > reach)
      throw InputError("the camera, its target and its up direction must be finite and within ", reach,
                       " mm");
  }
  if (!(length(target - position) > 1e-12)) throw InputError("the camera stands on its target");
  if (!(length(up) > 1e-12)) throw InputError("the camera's up direction is 0");
  if (!(field_of_view >= 1e-9 && field_of_view <= 3))
    throw InputError("the field of view is ", field_of_view, " rad; it must be from 1e-9 to 3");
  if (!(std::fabs(shift) <= 1e6))
    throw InputError("the camera's shift is ", shift, "; it must be within 1e6");
}

Camera outside_camera(Vec3d centre, double radius, double aspect) {
  double const narrowest = std::atan(kodet::min(aspect, 1.0) * std::tan(Camera{}.field_of_view / 2));
  double const distance = 1.06 * radius / std::sin(narrowest);
  return {centre + distance * normalized(Vec3d{1, -0.7, 0.5}), centre};
}

Camera inside_camera(Boxd const& bounds, Hollow const& hollow, Vec3d subject) {
  double const size = largest_magnitude(bounds.size());
  Vec3d const offset = subject - bounds.centre();
  Vec3d const forward = length(offset) > 1e-6 * size ? normalized(offset) : Vec3d{1, 0, 0};
  double const step_back = kodet::max(0.75 * hollow.radius, 1e-3 * size);
  return {bounds.centre() - step_back * forward, bounds.centre(), {0, 0, 1}, 1.25};
}

Projection::Projection(Camera const& camera, int width, int height)
    : origin(camera.position),
      centre_x(static_cast<float>(width) / 2),
      centre_y(static_cast<float>(height * (0.5 - camera.shift))),
      focal_length(static_cast<float>(height / (2 * std::tan(camera.field_of_view / 2)))) {
  Vec3d const sight = normalized(camera.target - camera.position);
  Vec3d across = cross(sight, normalized(camera.up));
  if (length(across) < 1e-9)
    across = cross(sight, std::fabs(sight.y) < 0.9 ? Vec3d{0, 1, 0} : Vec3d{0, 0, 1});
  across = normalized(across);
  forward = Vec3f(sight);
  right = Vec3f(across);
  down = Vec3f(cross(sight, across));
}

}  // namespace kodet
