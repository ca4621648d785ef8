#include <kodet/viewer/check.hpp>

#include "../support/optics.hpp"

namespace kodet::test {
namespace {

KODET_BACKEND_SUITE(Check);

struct Glassware : Bench {
  Glassware() {
    materials.push_back({"glass", 1.5});
    materials.push_back({"oil", 1.4});
  }
};

Part cube(std::string const& inside, std::string const& outside = "world", double size = 100) {
  return {make_box({size, size, size}), inside, outside};
}

std::vector<Fault> faults_of(Backend backend, SceneDescription const& scene, std::uint64_t rays = 20'000) {
  return check_scene(backend, scene, {.rays = rays}).faults;
}

/// The places of the scene's one fault, which must be of this kind.
std::vector<Finding> only(FaultKind kind, std::vector<Fault> const& faults) {
  EXPECT_EQ(faults.size(), 1);
  EXPECT_EQ(faults.at(0).kind, kind);
  return faults.at(0).places;
}

TEST_P(Check, NestedSolidsAndSheetsAreSound) {
  EXPECT_THAT(faults_of(GetParam(), busy_detector()), testing::IsEmpty());
}

TEST_P(Check, FacesThatTouchAreSound) {
  for (Matrix3 const& turn : {Matrix3{}, rotation_from_z_to(normalized(Vec3d{1, 2, 3}))}) {
    auto const at = [&](Vec3d position) { return Transform{turn * position + Vec3d{7000.1, 0.3, 0}, turn}; };
    Glassware scene;
    scene.add(cube("glass"), at({})).add(cube("glass"), at({100, 0, 0})).add(cube("oil"), at({0, 100, 30}));
    scene.add(cube("oil", "glass", 20), at({40, 0, 40}));
    scene.add({sheet(30), "world", "world", "sensor"}, at({0, 0, -50}));
    scene.add(cube("oil", "world", 0.3), at({150.15, 0, 0}));
    scene.add(cube("glass", "world", 9000.2), at({-4550.1, 0, 0}));
    EXPECT_THAT(faults_of(GetParam(), scene, 100'000), testing::IsEmpty());
  }
}

TEST_P(Check, ASolidWithoutAreaIsPassedOver) {
  Mesh const line{{{0, 0, 0}, {50, 0, 0}, {100, 0, 0}}, {{0, 1, 2}}};
  EXPECT_THAT(faults_of(GetParam(), Glassware().add(cube("glass")).add({line, "oil", "world"})),
              testing::IsEmpty());
}

TEST_P(Check, FindsAThinOverlapAndItsPlace) {
  auto const places =
      only(FaultKind::overlap,
           faults_of(GetParam(), Glassware().add(cube("glass")).add(cube("oil"), {{99.99, 20, 20}})));
  ASSERT_EQ(places.size(), 1);
  EXPECT_EQ(places[0].culprit.copy, 0);
  EXPECT_EQ(places[0].other.copy, 1);
  EXPECT_NEAR(places[0].culprit.position.x, 50, 0.02);
  EXPECT_NE(places[0].culprit.material, places[0].other.material);
}

TEST_P(Check, FindsOneMisplacedCopyAmongMany) {
  Glassware scene;
  scene.add({make_sphere(40, 16), "glass", "world"});
  for (int i = 1; i < 300; ++i)
    scene.placements[0].transforms.push_back({{100.0 * i - (i == 217 ? 35 : 0), 0, 0}});
  auto const places = only(FaultKind::overlap, faults_of(GetParam(), scene, 60'000));
  ASSERT_EQ(places.size(), 1);
  EXPECT_EQ(places[0].culprit.copy, 216);
  EXPECT_EQ(places[0].other.copy, 217);
}

TEST_P(Check, FindsASolidPlacedTwice) {
  only(FaultKind::duplicate, faults_of(GetParam(), Glassware().add(cube("glass")).add(cube("glass"))));
  only(FaultKind::duplicate, faults_of(GetParam(), Glassware().add(cube("glass")).add(cube("oil"))));
  only(FaultKind::duplicate, faults_of(GetParam(), Bench().add_box(10, "sensor").add_box(10, "sensor")));
}

TEST_P(Check, FindsWrongMaterials) {
  only(FaultKind::overlap,
       faults_of(GetParam(), Glassware().add(cube("oil")).add(cube("glass", "world", 10))));
  only(FaultKind::outside, faults_of(GetParam(), Glassware().add(cube("glass", "oil"))));
}

TEST_P(Check, FindsFlippedFaces) {
  for (int const flipped : {1, 12}) {
    Part part = cube("glass");
    for (int i = 0; i < flipped; ++i) std::swap(part.mesh.triangles[i][0], part.mesh.triangles[i][1]);
    auto const places = only(FaultKind::flipped,
                             faults_of(GetParam(), Glassware().add(cube("oil"), {{300, 0, 0}}).add(part)));
    ASSERT_EQ(places.size(), 1);
    EXPECT_EQ(places[0].culprit.copy, 1);
  }
}

/// Removes a triangle of a sphere, and returns one of its corners.
Vec3d puncture(Mesh& mesh) {
  auto const triangle = mesh.triangles.begin() + static_cast<std::ptrdiff_t>(mesh.triangles.size() / 2);
  Vec3d const corner(mesh.vertices[(*triangle)[0]]);
  mesh.triangles.erase(triangle);
  return corner;
}

TEST_P(Check, FindsAHoleInASolid) {
  Part part{make_sphere(100, 16), "glass", "world"};
  puncture(part.mesh);
  EXPECT_EQ(only(FaultKind::hole, faults_of(GetParam(), Glassware().add(part))).at(0).culprit.copy, 0);
}

TEST_P(Check, FindsWhereLightLeavesATank) {
  Part tank{make_sphere(1000, 32), "world", "world", "black"};
  Vec3d const hole = puncture(tank.mesh);
  Finding const leak =
      only(FaultKind::light_leak, faults_of(GetParam(), Bench().add_box(10, "sensor", {0, 0, 500}).add(tank)))
          .at(0);
  EXPECT_EQ(leak.culprit.copy, 1);
  EXPECT_LT(length(leak.culprit.position - hole), 300);
}

TEST_P(Check, AnOpenSceneHasNoLightLeak) {
  CheckReport const report = check_scene(GetParam(), Bench().add({sheet(100), "world", "world", "sensor"}),
                                         {.rays = 40'000, .light = Vec3d{0, 0, 100}});
  EXPECT_THAT(report.faults, testing::IsEmpty());
  EXPECT_NEAR(report.open_share, 5.0 / 6, 0.011);
}

}  // namespace
}  // namespace kodet::test
