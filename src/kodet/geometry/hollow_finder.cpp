#include <algorithm>

#include <kodet/core/blocks.hpp>
#include <kodet/geometry/hollow_finder.hpp>

namespace kodet {
namespace {

/// No more than the distance from `point` to the mesh's triangles from `first` up to `end`.
double distance_bound(Mesh const& mesh, std::size_t first, std::size_t end, Vec3d point) {
  double nearest = infinity;
  for (auto const& corners : std::span(mesh.triangles).subspan(first, end - first)) {
    Boxd box;
    for (std::uint32_t const corner : corners) box.grow(Vec3d(mesh.vertices[corner]));
    double const to_box = box.distance_to(point);
    if (to_box >= nearest) continue;
    Vec3d const a(mesh.vertices[corners[0]]);
    Vec3d const normal = cross(Vec3d(mesh.vertices[corners[1]]) - a, Vec3d(mesh.vertices[corners[2]]) - a);
    if (length(normal) > 0)
      nearest = std::min(nearest, std::max(to_box, std::fabs(dot(normalized(normal), point - a))));
  }
  return nearest;
}

double distance_bound(Mesh const& mesh, Vec3d point) {
  constexpr std::size_t block = 1 << 16;
  std::vector<double> bounds(mesh.triangles.size() / block + 1, infinity);
  for_each_block(mesh.triangles.size(), block, [&](std::size_t first, std::size_t end) {
    bounds[first / block] = distance_bound(mesh, first, end, point);
  });
  return std::ranges::min(bounds);
}

}  // namespace

Hollow find_hollow(Assembly const& assembly, std::vector<Boxd> const& boxes, Boxd const& bounds,
                   double scale) {
  Vec3d const centre = bounds.centre();
  // The nearest few placements may enclose the centre, so their triangles count; for the others, boxes do.
  constexpr std::size_t looked_into = 8;
  std::vector<std::pair<double, std::size_t>> nearest;
  nearest.reserve(boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) nearest.emplace_back(boxes[i].distance_to(centre), i);
  std::size_t const count = std::min(looked_into + 1, nearest.size());
  std::partial_sort(nearest.begin(), nearest.begin() + static_cast<std::ptrdiff_t>(count), nearest.end());

  double radius = std::min({bounds.size().x, bounds.size().y, bounds.size().z}) / 2;
  if (count > looked_into) radius = std::min(radius, nearest[looked_into].first);
  for (std::size_t i = 0; i < std::min(count, looked_into) && nearest[i].first < radius; ++i) {
    auto const& [solid, transform] = assembly.placements[nearest[i].second];
    Vec3d const local = transform.rotation.inverse() * (centre - transform.position);
    for (Mesh const* mesh : assembly.solids[solid]) radius = std::min(radius, distance_bound(*mesh, local));
  }
  return {centre, static_cast<float>(std::max(0.999 * radius - 1e-5 * scale, 0.0))};
}

}  // namespace kodet
