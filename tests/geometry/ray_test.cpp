#include <numeric>
#include <random>

#include <kodet/geometry/direction_sort.hpp>
#include <kodet/geometry/ray_caster.hpp>
#include <kodet/geometry/shapes.hpp>

#include "../support/testing.hpp"

namespace kodet {
namespace {

struct Random {
  std::mt19937 engine{5};

  Vec3d normal(double sigma) {
    std::normal_distribution<double> draw(0, sigma);
    return {draw(engine), draw(engine), draw(engine)};
  }

  std::vector<Ray> rays(std::size_t count, Vec3d centre, double spread) {
    std::vector<Ray> result;
    for (std::size_t i = 0; i < count; ++i) {
      Vec3f direction(normal(3));
      if (i % 5 == 0) direction.x = 0;
      if (i % 10 == 0) direction.y = 0;
      result.push_back({Vec3f(centre + normal(spread)), direction, i % 7 == 0 ? 60.0F : infinity});
    }
    return result;
  }
};

/// Another method, in the world's coordinates: the plane first, then the side of each edge.
RayHit brute_force(Assembly const& assembly, Ray const& ray) {
  Vec3d const origin(ray.origin);
  Vec3d const direction = normalized(Vec3d(ray.direction));
  double nearest = ray.max_distance;
  RayHit hit;
  for (std::uint32_t placement = 0; placement < assembly.placements.size(); ++placement) {
    auto const& copy = assembly.placements[placement];
    for (std::uint32_t part = 0; part < assembly.solids[copy.solid].size(); ++part) {
      Mesh const& mesh = *assembly.solids[copy.solid][part];
      for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        Vec3d v[3];
        for (int i = 0; i < 3; ++i) v[i] = copy.transform(Vec3d(mesh.vertices[mesh.triangles[triangle][i]]));
        Vec3d const normal = cross(v[1] - v[0], v[2] - v[0]);
        double const distance = dot(v[0] - origin, normal) / dot(direction, normal);
        bool inside = distance > 0 && distance < nearest;
        for (int i = 0; i < 3 && inside; ++i)
          inside = dot(cross(v[(i + 1) % 3] - v[i], origin + distance * direction - v[i]), normal) >= 0;
        if (inside) hit = {static_cast<float>(nearest = distance), placement, part, triangle};
      }
    }
  }
  return hit;
}

template <class Exec>
std::vector<RayHit> cast_on(Exec const& exec, Assembly const& assembly, std::vector<Ray> const& rays) {
  Geometry<Exec> const geometry(exec, assembly);
  auto const on_device = upload(exec, "rays", rays);
  auto const hits = allocate<RayHit>(exec, "hits", rays.size());
  RayCaster<Exec> caster;
  caster.nearest_hits(exec, geometry, on_device, hits);
  return download(exec, hits);
}

std::vector<RayHit> cast(Backend backend, Assembly const& assembly, std::vector<Ray> const& rays) {
  return with_backend(backend, [&](auto const& exec) { return cast_on(exec, assembly, rays); });
}

template <class Tree>
struct OwnKernel {
  Tree tree;
  Ray const* rays;
  RayHit* hits;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    hits[i] = nearest_hit(tree, Vec3d(rays[i].origin), rays[i].direction, rays[i].max_distance);
  }
};

template <class Exec>
std::vector<RayHit> cast_in_own_kernel(Exec const& exec, Assembly const& assembly,
                                       std::vector<Ray> const& rays) {
  Geometry<Exec> const geometry(exec, assembly);
  auto const on_device = upload(exec, "rays", rays);
  auto const hits = allocate<RayHit>(exec, "hits", rays.size());
  Kokkos::parallel_for(Range<Exec>(exec, 0, rays.size()),
                       OwnKernel<decltype(geometry.tree())>{geometry.tree(), on_device.data(), hits.data()});
  return download(exec, hits);
}

void expect_same(RayHit const& hit, RayHit const& expected) {
  ASSERT_EQ(std::tie(hit.placement, hit.part, hit.triangle),
            std::tie(expected.placement, expected.part, expected.triangle));
  ASSERT_FLOAT_EQ(hit.distance, expected.distance);
}

KODET_BACKEND_SUITE(Rays);

TEST_P(Rays, AgreeWithBruteForce) {
  Random random;
  Mesh soup;
  for (std::uint32_t i = 0; i < 200; ++i) {
    Vec3d const centre = random.normal(60);
    for (int corner = 0; corner < 3; ++corner)
      soup.vertices.emplace_back(centre + random.normal(i % 2 == 0 ? 20 : 2));
    soup.triangles.push_back({3 * i, 3 * i + 1, i % 50 == 0 ? 3 * i : 3 * i + 2});
  }
  Mesh const ball = make_sphere(20, 10);
  Mesh const rod = make_cylinder(3, 70, 5);
  for (Vec3d const centre : {Vec3d{}, Vec3d{30000, -20000, 100}}) {
    Assembly assembly{{{&soup}, {&ball, &rod}}, {{0, {centre}}}};
    for (int i = 0; i < 25; ++i) {
      Transform transform{centre + random.normal(60), rotation_from_z_to(normalized(random.normal(1)))};
      if (i % 3 == 0) transform.rotation.rows[1] = -transform.rotation.rows[1];
      assembly.placements.push_back({1, transform});
    }
    auto const rays = random.rays(3000, centre, 50);
    auto const hits = cast(GetParam(), assembly, rays);
    for (std::size_t i = 0; i < rays.size(); ++i)
      ASSERT_NO_FATAL_FAILURE(expect_same(hits[i], brute_force(assembly, rays[i]))) << i;
    EXPECT_GT(std::count_if(hits.begin(), hits.end(), [](RayHit const& hit) { return hit.found(); }), 1000);
  }
}

TEST_P(Rays, GiveTheSameHitsSortedAsInAUsersKernel) {
  Mesh const ball = make_sphere(100, 128);
  Assembly const assembly{{{&ball}}, {{}}};
  auto const rays = Random().rays(300000, {}, 50);
  auto const hits = cast(GetParam(), assembly, rays);
  auto const own =
      with_backend(GetParam(), [&](auto const& exec) { return cast_in_own_kernel(exec, assembly, rays); });
  for (std::size_t i = 0; i < rays.size(); ++i) ASSERT_NO_FATAL_FAILURE(expect_same(hits[i], own[i])) << i;
  for (std::size_t i = 0; i < 100; ++i)
    ASSERT_NO_FATAL_FAILURE(expect_same(hits[i], brute_force(assembly, rays[i]))) << i;
}

TEST_P(Rays, AimedAtVerticesAndEdgesNeverMiss) {
  Mesh const ball = make_sphere(100, 60);
  std::vector<Ray> rays;
  for (auto const& corners : ball.triangles) {
    for (float const share : {0.0F, 0.5F, 0.3F})
      rays.push_back({{}, (1 - share) * ball.vertices[corners[0]] + share * ball.vertices[corners[1]]});
  }
  for (RayHit const& hit : cast(GetParam(), {{{&ball}}, {{}}}, rays)) ASSERT_NEAR(hit.distance, 100, 0.5);
}

TEST_P(Rays, WithoutADirectionOrAPlaceGiveNaN) {
  Mesh const box = make_box({2, 2, 2});
  auto const hits = cast(GetParam(), {{{&box}}, {{}}},
                         {{{}, {}}, {{NAN, 0, 0}, {1, 0, 0}}, {{}, {infinity, 0, 0}}, {{}, {1, 0, 0}, -1}});
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(std::isnan(hits[i].distance) && !hits[i].found());
  EXPECT_EQ(hits[3].distance, infinity);
}

template <class Exec>
std::vector<std::uint32_t> order_on(Exec const& exec, std::vector<Vec3f> const& directions) {
  DirectionSorter<Exec> sorter;
  auto const on_device = upload(exec, "directions", directions);
  return download(exec, sorter.order(exec, on_device));
}

TEST_P(Rays, SortedByDirectionLieCloseTogether) {
  Random random;
  std::vector<Vec3f> directions(100000);
  for (Vec3f& direction : directions) direction = Vec3f(normalized(random.normal(1)));
  auto order = with_backend(GetParam(), [&](auto const& exec) { return order_on(exec, directions); });
  double path = 0;
  for (std::size_t i = 1; i < order.size(); ++i)
    path += length(directions[order[i]] - directions[order[i - 1]]);
  // Random order would give 1.33 a step, and the nearest neighbour is 0.006 away.
  EXPECT_LT(path / 100000, 0.02);
  std::sort(order.begin(), order.end());
  for (std::uint32_t i = 0; i < order.size(); ++i) ASSERT_EQ(order[i], i);
}

}  // namespace
}  // namespace kodet
