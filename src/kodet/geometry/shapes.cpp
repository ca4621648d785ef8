#include <algorithm>

#include <kodet/core/error.hpp>
#include <kodet/geometry/shapes.hpp>

namespace kodet {
namespace {

void require_positive(char const* name, double value) {
  if (!(value > 0 && value <= max_coordinate)) {
    throw InputError("the ", name, " is ", value, "; it must be above 0 and at most ", max_coordinate);
  }
}

void require_segments(int segments, std::size_t rings) {
  if (segments < 3) throw InputError("there are ", segments, " segments; use 3 or more");
  if (2 * rings * segments > max_shape_triangles) {
    throw InputError("with ", segments, " segments the shape would pass the limit of ", max_shape_triangles,
                     " triangles");
  }
}

void drop_repeats(std::vector<Point2>& points) {
  points.erase(std::unique(points.begin(), points.end()), points.end());
}

void make_counter_clockwise(std::vector<Point2>& outline) {
  if (crosses_itself(outline)) throw InputError("the outline crosses itself");
  double const area = signed_area(outline);
  if (area < 0) std::ranges::reverse(outline);
}

}  // namespace

Mesh make_box(Vec3d size) {
  for (int axis = 0; axis < 3; ++axis) require_positive("size", size[axis]);
  double const x = size.x / 2;
  double const y = size.y / 2;
  return make_extruded({{-x, -y}, {x, -y}, {x, y}, {-x, y}}, size.z);
}

Mesh make_cylinder(double radius, double height, int segments) {
  require_positive("radius", radius);
  require_positive("height", height);
  return make_revolved({{0, -height / 2}, {radius, -height / 2}, {radius, height / 2}, {0, height / 2}},
                       segments);
}

Mesh make_sphere(double radius, int segments) {
  require_positive("radius", radius);
  int const bands = segments / 2 + segments % 2;
  require_segments(segments, std::max(bands, 0));
  std::vector<Point2> profile{{0, -radius}};
  for (int band = 1; band < bands; ++band) {
    profile.push_back({radius * std::sin(pi * band / bands), -radius * std::cos(pi * band / bands)});
  }
  profile.push_back({0, radius});
  return make_revolved(profile, segments);
}

Mesh make_extruded(std::vector<Point2> outline, double height) {
  require_positive("height", height);
  drop_repeats(outline);
  if (outline.size() > 1 && outline.front() == outline.back()) outline.pop_back();
  make_counter_clockwise(outline);
  if (!(signed_area(outline) > 0)) throw InputError("the outline encloses no area");

  Mesh mesh;
  for (double const z : {-height / 2, height / 2}) {
    for (Point2 const point : outline) mesh.vertices.push_back(Vec3f(Vec3d{point.x, point.y, z}));
  }
  auto const top = static_cast<std::uint32_t>(outline.size());
  for (auto const [a, b, c] : triangulate(outline)) {
    mesh.triangles.push_back({a, c, b});
    mesh.triangles.push_back({top + a, top + b, top + c});
  }
  for (std::uint32_t a = 0; a < top; ++a) {
    std::uint32_t const b = (a + 1) % top;
    mesh.triangles.push_back({a, b, top + b});
    mesh.triangles.push_back({a, top + b, top + a});
  }
  mesh.validate();
  return mesh;
}

Mesh make_revolved(std::vector<Point2> profile, int segments) {
  require_segments(segments, profile.size());
  drop_repeats(profile);
  if (profile.size() < 2) throw InputError("a profile needs two different points or more");
  for (Point2 const point : profile) {
    if (point.x < 0) throw InputError("the profile has the negative radius ", point.x);
  }
  if (profile.front() == profile.back() || (profile.front().x == 0 && profile.back().x == 0)) {
    make_counter_clockwise(profile);
  }

  Mesh mesh;
  for (Point2 const point : profile) {
    for (int segment = 0; segment < segments; ++segment) {
      double const angle = 2 * pi * segment / segments;
      mesh.vertices.push_back(Vec3f(Vec3d{point.x * std::cos(angle), point.x * std::sin(angle), point.y}));
    }
  }
  auto const around = static_cast<std::uint32_t>(segments);
  for (std::uint32_t ring = 0; ring + 1 < profile.size(); ++ring) {
    for (std::uint32_t segment = 0; segment < around; ++segment) {
      std::uint32_t const a = ring * around + segment;
      std::uint32_t const b = ring * around + (segment + 1) % around;
      if (profile[ring].x > 0) mesh.triangles.push_back({a, b, b + around});
      if (profile[ring + 1].x > 0) mesh.triangles.push_back({a, b + around, a + around});
    }
  }
  mesh.validate();
  return mesh;
}

}  // namespace kodet
