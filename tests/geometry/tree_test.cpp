#include <random>

#include <kodet/geometry/bvh_builder.hpp>
#include <kodet/geometry/ray.hpp>
#include <kodet/geometry/shapes.hpp>

#include "../support/testing.hpp"

namespace kodet {
namespace {

std::size_t visits = 0;

struct CountingBoxes : LaneBoxes {
  template <class Visit>
  void for_each_met(GridRay const& ray, float start, float limit, Visit& visit) const {
    ++visits;
    LaneBoxes::for_each_met(ray, start, limit, visit);
  }
};

TEST(Tree, AxisParallelRaysVisitNoMoreNodesThanOthers) {
  Mesh const ball = make_sphere(1000, 300);
  bvh::HostTree const host = bvh::build_tree({{{&ball}}, {{}}}, CountingBoxes::width);
  std::vector<CountingBoxes> nodes(host.children.size() / CountingBoxes::width);
  for (std::size_t i = 0; i < host.children.size(); ++i)
    nodes[i / CountingBoxes::width].set(i % CountingBoxes::width, host.children[i]);
  bvh::Tree<CountingBoxes> const tree{host.frame, nodes.data(), host.triangles.data(), host.sources.data(),
                                      host.instances.data()};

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
