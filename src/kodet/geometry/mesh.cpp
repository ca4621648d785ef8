#include <kodet/core/error.hpp>
#include <kodet/geometry/mesh.hpp>
#include <kodet/geometry/polygon.hpp>

namespace kodet {
namespace {

void require_vertex(Mesh const& mesh, std::uint32_t index) {
  if (index >= mesh.vertices.size()) {
    throw InputError("a face uses vertex ", index, " (counted from 0), but there are only ",
                     mesh.vertices.size());
  }
}

}  // namespace

void Mesh::add_polygon(std::span<std::uint32_t const> corners) {
  if (corners.size() < 3) throw InputError("a face has only ", corners.size(), " corners");
  for (std::uint32_t const corner : corners) require_vertex(*this, corner);
  if (corners.size() == 3) {
    triangles.push_back({corners[0], corners[1], corners[2]});
    return;
  }
  auto const offset = [&](std::size_t i) {
    return Vec3d(vertices[corners[i]]) - Vec3d(vertices[corners[0]]);
  };
  Vec3d normal;
  for (std::size_t i = 2; i < corners.size(); ++i) normal = normal + cross(offset(i - 1), offset(i));
  if (length(normal) == 0) return;

  Vec3d const across = perpendicular(normalized(normal));
  Vec3d const up = cross(normalized(normal), across);
  std::vector<Point2> outline;
  outline.reserve(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i)
    outline.push_back({dot(offset(i), across), dot(offset(i), up)});
  for (auto const [a, b, c] : triangulate(outline)) triangles.push_back({corners[a], corners[b], corners[c]});
}

double Mesh::volume() const {
  double sum = 0;
  for (auto const [a, b, c] : triangles) {
    Vec3d const apex(vertices[0]);
    sum += dot(Vec3d(vertices[a]) - apex, cross(Vec3d(vertices[b]) - apex, Vec3d(vertices[c]) - apex));
  }
  return sum / 6;
}

void Mesh::validate() const {
  if (triangles.empty()) throw InputError("the mesh has no triangles");
  for (auto const& triangle : triangles) {
    for (std::uint32_t const corner : triangle) require_vertex(*this, corner);
  }
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (!is_finite(vertices[i]) || largest_magnitude(vertices[i]) > max_coordinate) {
      throw InputError("vertex ", i, " is not a finite point within ", max_coordinate, " mm of the origin");
    }
  }
}

}  // namespace kodet
