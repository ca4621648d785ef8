#include <deque>

#include <kodet/geometry/ray_caster.hpp>
#include <kodet/geometry/shapes.hpp>

#include "../support/draw.hpp"
#include "../support/testing.hpp"

namespace kodet::test {
namespace {

/// Triangles of very different sizes: scattered, in one plane, or all alike.
Mesh random_soup(Draw& draw, double size) {
  Mesh soup;
  bool const flat = draw.chance(0.25);
  bool const alike = draw.chance(0.1);
  auto const count = static_cast<std::uint32_t>(draw.scale(1, 600));
  for (std::uint32_t i = 0; i < count; ++i) {
    Vec3d const centre = draw.point(size);
    double const reach = draw.scale(1e-3, 1) * size;
    for (int corner = 0; corner < 3; ++corner) {
      Vec3f const vertex(centre + draw.point(reach));
      soup.vertices.push_back(alike && i > 0 ? soup.vertices[corner]
                                             : Vec3f{vertex.x, vertex.y, flat ? 0 : vertex.z});
    }
    soup.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  }
  return soup;
}

/// From hundredths of a millimetre to a kilometre, near the origin or far from it.
struct RandomAssembly : Assembly {
  std::deque<Mesh> meshes;
  double size;
  Vec3d centre;

  explicit RandomAssembly(Draw& draw)
      : size(draw.scale(1e-2, 1e6)), centre(draw.point(draw.chance() ? 0 : 100 * size)) {
    solids.resize(draw.whole(1, 4));
    for (std::uint32_t solid = 0; solid < solids.size(); ++solid) {
      double const extent = draw.scale(0.01, 1) * size;
      for (int part = draw.whole(1, 3); part > 0; --part) {
        meshes.push_back(draw.chance(0.7) ? random_soup(draw, extent)
                                          : make_sphere(extent, draw.whole(3, 30)));
        solids[solid].push_back(&meshes.back());
      }
      for (auto copies = static_cast<int>(draw.scale(1, 100)); copies > 0; --copies) {
        Transform transform{centre + draw.point(draw.chance(0.8) ? size : 0)};
        if (draw.chance(0.7)) transform.rotation = rotation_from_z_to(draw.direction());
        if (draw.chance(0.2)) transform.rotation.rows[0] = -transform.rotation.rows[0];
        placements.push_back({solid, transform});
      }
    }
  }

  std::array<Vec3d, 3> corners(RayHit const& face) const {
    Copy const& copy = placements.at(face.placement);
    Mesh const& mesh = *solids[copy.solid].at(face.part);
    std::array<Vec3d, 3> placed;
    for (int i = 0; i < 3; ++i)
      placed[i] = copy.transform(Vec3d(mesh.vertices[mesh.triangles.at(face.triangle)[i]]));
    return placed;
  }

  RayHit random_face(Draw& draw) const {
    auto const below = [&](std::size_t count) {
      return static_cast<std::uint32_t>(draw.whole(0, static_cast<int>(count) - 1));
    };
    std::uint32_t const placement = below(placements.size());
    auto const& parts = solids[placements[placement].solid];
    std::uint32_t const part = below(parts.size());
    return {0, placement, part, below(parts[part]->triangles.size())};
  }
};

struct PlaneCrossing {
  double distance;
  double least_weight;  ///< Of the three corners; negative outside the triangle.
};

PlaneCrossing crossing(Ray const& ray, std::array<Vec3d, 3> corners) {
  Vec3d const direction = normalized(Vec3d(ray.direction));
  for (Vec3d& corner : corners) corner = corner - Vec3d(ray.origin);
  auto const [a, b, c] = corners;
  Vec3d const normal = cross(b - a, c - a);
  double const facing = dot(direction, normal);
  return {dot(a, normal) / facing,
          std::min({dot(direction, cross(a, b - a)) / facing, dot(direction, cross(b, c - b)) / facing,
                    dot(direction, cross(c, a - c)) / facing})};
}

template <class Exec>
void check_hits(Exec const& exec, Draw& draw) {
  RandomAssembly const assembly(draw);
  std::vector<Ray> rays;
  std::vector<double> target_distances;
  while (rays.size() < 500) {
    auto const target = assembly.corners(assembly.random_face(draw));
    Vec3d const middle = (1.0 / 3) * (target[0] + target[1] + target[2]);
    Vec3d const direction = draw.direction();
    Ray const ray{Vec3f(middle - draw.scale(1e-3, 10) * assembly.size * direction),
                  Vec3f(draw.scale(1e-3, 1e3) * direction)};
    // Rounded to floats, the ray may pass a small target by.
    PlaneCrossing const aimed = crossing(ray, target);
    if (!(aimed.least_weight > 0.01 && aimed.distance > 1e-4 * assembly.size)) continue;
    rays.push_back(ray);
    target_distances.push_back(aimed.distance);
  }

  Geometry<Exec> const geometry(exec, assembly);
  auto const cast = [&] {
    auto const hits = allocate<RayHit>(exec, "hits", rays.size());
    RayCaster<Exec>().nearest_hits(exec, geometry, upload(exec, "rays", rays), hits);
    return download(exec, hits);
  };
  std::vector<RayHit> const hits = cast();
  for (std::size_t i = 0; i < rays.size(); ++i) {
    ASSERT_LE(hits[i].distance, target_distances[i] * (1 + 1e-6)) << "ray " << i;
    PlaneCrossing const reported = crossing(rays[i], assembly.corners(hits[i]));
    ASSERT_GT(reported.least_weight, -1e-4) << "ray " << i;
    ASSERT_NEAR(hits[i].distance, reported.distance, 1e-6 * target_distances[i]) << "ray " << i;
    rays[i].max_distance = 0.999F * hits[i].distance;
  }
  for (RayHit const& hit : cast()) ASSERT_FALSE(hit.found());
}

KODET_BACKEND_SUITE(AnyAssembly);

TEST_P(AnyAssembly, ARayAimedAtATriangleHitsItOrARealOneBeforeIt) {
  for_each_case(
      100, [&](Draw& draw) { with_backend(GetParam(), [&](auto const& exec) { check_hits(exec, draw); }); });
}

template <class Exec>
void cast_into_too_few_hits(Exec const& exec) {
  Mesh const box = make_box({1, 1, 1});
  RayCaster<Exec>().nearest_hits(exec, Geometry<Exec>(exec, {{{&box}}, {{}}}),
                                 upload(exec, "rays", std::vector<Ray>(3)),
                                 allocate<RayHit>(exec, "hits", 2));
}

TEST_P(AnyAssembly, NeedsRoomForEveryHit) {
  auto const cast = [](auto const& exec) { cast_into_too_few_hits(exec); };
  EXPECT_REFUSED(with_backend(GetParam(), cast), "3 rays but room for 2 hits");
}

}  // namespace
}  // namespace kodet::test
