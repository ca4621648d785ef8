#include <map>
#include <tuple>

#include <kodet/geometry/shapes.hpp>

#include "../support/testing.hpp"

namespace kodet {
namespace {

/// In a closed mesh with one orientation, each edge is walked once each way.
void expect_closed(Mesh const& mesh, double volume, double tolerance = 1e-6) {
  using Point = std::tuple<float, float, float>;
  std::map<std::pair<Point, Point>, int> balance;
  for (auto const& corners : mesh.triangles) {
    for (int i = 0; i < 3; ++i) {
      Vec3f const a = mesh.vertices[corners[i]];
      Vec3f const b = mesh.vertices[corners[(i + 1) % 3]];
      ++balance[{{a.x, a.y, a.z}, {b.x, b.y, b.z}}];
      --balance[{{b.x, b.y, b.z}, {a.x, a.y, a.z}}];
    }
  }
  EXPECT_THAT(balance, testing::Each(testing::Pair(testing::_, 0)));
  EXPECT_NEAR(mesh.volume() / volume, 1, tolerance);
}

double polygon_area(double radius, int sides) {
  return sides * square(radius) * std::sin(2 * pi / sides) / 2;
}

TEST(Shapes, AreClosedAndHaveTheirVolumes) {
  expect_closed(make_box({2, 3, 4}), 24);
  expect_closed(make_cylinder(5, 7, 9), 7 * polygon_area(5, 9));
  expect_closed(make_sphere(3, 200), 4 * pi * 9, 5e-4);
  expect_closed(make_revolved({{0, 6}, {2, 0}, {0, 0}}, 12), 6 * polygon_area(2, 12) / 3);
  expect_closed(make_revolved({{1, 0}, {1, 5}, {2, 5}, {2, 0}, {1, 0}}, 8),
                5 * (polygon_area(2, 8) - polygon_area(1, 8)));
}

TEST(Shapes, ExtrudeConcaveOutlinesThatRunEitherWay) {
  std::vector<Point2> outline{{0, 0}, {1.5, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
  for (int turn = 0; turn < 2; ++turn, std::ranges::reverse(outline)) {
    Mesh const mesh = make_extruded(outline, 2);
    expect_closed(mesh, 14);
    double cap = 0;
    for (auto const [a, b, c] : mesh.triangles)
      cap += std::fabs(cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]).z) / 4;
    EXPECT_DOUBLE_EQ(cap, 7);
  }
}

TEST(Shapes, RefuseNonsense) {
  EXPECT_REFUSED(make_box({1, -1, 1}), "size is -1");
  EXPECT_REFUSED(make_sphere(1, 2), "3 or more");
  EXPECT_REFUSED(make_sphere(1, 1000000), "limit");
  EXPECT_REFUSED(make_extruded({{0, 0}, {2, 2}, {2, 0}, {0, 1}}, 1), "crosses itself");
  EXPECT_REFUSED(make_extruded({{0, 0}, {1, 1}, {2, 2}}, 1), "no area");
  EXPECT_REFUSED(make_revolved({{-1, 0}, {1, 1}}), "negative radius");
}

}  // namespace
}  // namespace kodet
