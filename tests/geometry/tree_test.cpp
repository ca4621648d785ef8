#include <memory>
#include <random>

#include <kodet/geometry/group_search.hpp>
#include <kodet/geometry/ray.hpp>
#include <kodet/geometry/shapes.hpp>

#include "../support/built_tree.hpp"
#include "../support/testing.hpp"

namespace kodet {
namespace {

std::size_t visits = 0;

struct CountingBoxes : LaneBoxes {
  template <class Visit>
  bool for_each_met(GridRay const& ray, float start, float limit, Visit& visit) const {
    ++visits;
    return LaneBoxes::for_each_met(ray, start, limit, visit);
  }
};

using CountingTree = test::BuiltTree<CountingBoxes>;

/// Balls that are crowded in the middle and apart further out. Some pierce the wall.
struct Balls {
  Mesh ball = make_sphere(30, 12);
  Mesh wall = make_sphere(600, 64);
  Assembly assembly{{{&ball}, {&wall}}, {{1, {}}}};
  std::mt19937 random{2};
  std::normal_distribution<double> normal;

  Balls() {
    for (int i = 0; i < 1500; ++i)
      assembly.placements.push_back(
          {0, {point(i < 100 ? 30 : 500), rotation_from_z_to(normalized(point(1)))}});
  }

  Vec3d point(double sigma) { return sigma * Vec3d{normal(random), normal(random), normal(random)}; }
};

TEST(Tree, StartingAtAnyInstanceFindsTheSameCrossingAndAtANearOneSooner) {
  Balls balls;
  CountingTree const built(balls.assembly);

  std::size_t from_the_root = 0;
  std::size_t from_nearby = 0;
  for (std::uint32_t i = 0; i < 60000; ++i) {
    auto const instance = static_cast<std::uint32_t>(i % built.host.instances.size());
    Vec3d const origin = built.host.instances[instance].position + balls.point(i % 7 == 0 ? 40 : 10);
    Vec3f const direction = i % 11 == 0 ? Vec3f{0, 1, 0} : Vec3f(normalized(balls.point(1)));
    auto const search = [&](std::uint32_t nearby, std::size_t& total) {
      bvh::NearestCrossing nearest{infinity, infinity};
      visits = 0;
      bvh::traverse(built.tree(), origin, direction, nearest, nearby);
      total += visits;
      return std::tuple(nearest.distance, nearest.slot, nearest.instance);
    };
    std::size_t ignored = 0;
    auto const expected = search(bvh::none, from_the_root);
    ASSERT_EQ(search(instance, from_nearby), expected);
    ASSERT_EQ(search(instance / 2, ignored), expected);
  }
  EXPECT_LT(from_nearby, 0.8 * from_the_root);
}

TEST(Tree, AGroupFindsWhatEachOfItsRaysFindsAlone) {
  Balls balls;
  test::BuiltTree<VectorBoxes> const built(balls.assembly);
  auto const group = std::make_unique<bvh::GroupSearch>(built.tree());
  for (std::uint32_t round = 0; round < 600; ++round) {
    std::vector<bvh::NearestCrossing> alone, together;
    for (std::uint32_t ray = 0; ray <= round % bvh::GroupSearch::capacity; ++ray) {
      auto const instance = static_cast<std::uint32_t>((64 * round + ray) % built.host.instances.size());
      Vec3d const origin = built.host.instances[instance].position + balls.point(20);
      Vec3f const direction = ray % 11 == 0 ? Vec3f{-0.0F, -1, 0} : Vec3f(normalized(balls.point(1)));
      float const limit = ray % 5 == 0 ? 25 : infinity;
      together.push_back({limit, limit});
      group->start(ray, origin, direction, limit, ray % 3 == 0 ? bvh::none : instance);
      bvh::traverse(built.tree(), origin, direction, alone.emplace_back(together.back()));
    }
    for (std::size_t left = together.size(); left > 0;) {
      auto const ended = group->run(together.data());
      ASSERT_FALSE(ended.empty());
      left -= ended.size();
      for (std::uint32_t const ray : ended) {
        ASSERT_EQ(together[ray].slot, alone[ray].slot);
        ASSERT_EQ(together[ray].instance, alone[ray].instance);
        ASSERT_FLOAT_EQ(static_cast<float>(together[ray].distance), static_cast<float>(alone[ray].distance));
      }
    }
  }
}

TEST(Tree, AxisParallelRaysVisitNoMoreNodesThanOthers) {
  Mesh const ball = make_sphere(1000, 300);
  CountingTree const built({{{&ball}}, {{}}});
  bvh::Tree<CountingBoxes> const tree = built.tree();

  auto const cost = [&](Vec3f direction) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> place(-500, 500);
    visits = 0;
    for (int i = 0; i < 1000; ++i)
      EXPECT_TRUE(nearest_hit(tree, {place(random), place(random), place(random)}, direction).found());
    return visits;
  };
  std::size_t const oblique = cost({0.5F, -0.6F, 0.7F});
  for (Vec3f const direction : {Vec3f{1, 0, 0}, {-0.0F, -1, 0}, {0, -0.0F, 1}, {1, 1, 0}})
    EXPECT_LT(cost(direction), 1.2 * oblique);
}

int stack_needed(bvh::HostTree const& tree, int width, std::uint32_t child) {
  if (!bvh::is_node(child)) return 0;
  int siblings = -1;
  int deepest = 0;
  for (PackedBox const& box : std::span(tree.children).subspan(std::size_t{child} * width, width)) {
    siblings += box.payload != bvh::leaf(0, 1) ? 1 : 0;
    deepest = std::max(deepest, stack_needed(tree, width, box.payload));
  }
  return siblings + deepest;
}

TEST(Tree, FitsTheStackEvenWhenSizesGrowGeometrically) {
  Mesh mesh;
  for (std::uint32_t i = 0; i < 3000; ++i) {
    float const size = std::pow(1.02F, static_cast<float>(i) - 2000);
    mesh.vertices.insert(mesh.vertices.end(), {{size, 0, 0}, {0, size, 0}, {0, 0, size}});
    mesh.triangles.insert(mesh.triangles.end(), 5, {3 * i, 3 * i + 1, 3 * i + 2});
  }
  for (int const width : {LaneBoxes::width, VectorBoxes::width}) {
    EXPECT_LE(stack_needed(bvh::build_tree({{{&mesh}}, {{}}}, width), width, 0), bvh::level_stack);
  }
}

TEST(Tree, LeadsToEachTriangleAndInstanceOnceWhenThreadsShareIt) {
  Mesh const ball = make_sphere(1, 6);
  Mesh const wall = make_sphere(600, 300);
  Assembly assembly{{{&ball}, {&wall}}, {{1, {}}}};
  for (int i = 0; i < 50; ++i)
    assembly.placements.push_back({0, {{600 * std::cos(i), 600 * std::sin(i), 0}}});
  constexpr int width = 4;
  bvh::HostTree const tree = bvh::build_tree(assembly, width);

  std::vector<int> triangles(wall.triangles.size()), instances(assembly.placements.size());
  for (std::vector<std::uint32_t> nodes{0}; !nodes.empty();) {
    auto const boxes = std::span(tree.children).subspan(std::size_t{nodes.back()} * width, width);
    nodes.pop_back();
    for (PackedBox const& box : boxes) {
      std::uint32_t const first = bvh::first_of(box.payload);
      if (bvh::is_node(box.payload)) {
        nodes.push_back(box.payload);
      } else if (bvh::triangles_in(box.payload) == 0) {
        ++instances.at(tree.instances.at(first).placement);
      } else if (first > 0) {
        for (std::uint32_t i = 0; i < bvh::triangles_in(box.payload); ++i)
          ++triangles.at(tree.sources.at(first + i).triangle);
      }
    }
  }
  EXPECT_GT(triangles.size(), 1 << 16);
  EXPECT_EQ(std::ranges::count(triangles, 1), triangles.size());
  EXPECT_EQ(std::ranges::count(instances, 1), 50);
}

TEST(Tree, RefusesUnsoundAssemblies) {
  Mesh const box = make_box({1, 1, 1});
  Mesh const line{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}}};
  Mesh const broken{{{0, 0, 0}}, {{0, 1, 2}}};
  EXPECT_REFUSED(bvh::build_tree({{{&box}}, {}}, 4), "no solid is placed");
  EXPECT_REFUSED(bvh::build_tree({{{&line}}, {{}}}, 4), "no triangle with an area");
  EXPECT_REFUSED(bvh::build_tree({{{&broken}}, {{}}}, 4), "uses vertex 1");
  EXPECT_REFUSED(bvh::build_tree({{{&box}}, {{0, {{}, {{{2, 0, 0}, {0, 1, 0}, {0, 0, 1}}}}}}}, 4),
                 "scales or shears");
}

}  // namespace
}  // namespace kodet
