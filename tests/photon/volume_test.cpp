#include <kodet/photon/part_surfaces.hpp>

#include "../support/optics.hpp"

namespace kodet::test {
namespace {

KODET_BACKEND_SUITE(Volumes);

Photon shot(Backend backend, SceneDescription const& scene, Vec3d from, float along_x) {
  return shine(backend, scene, beam(from, {along_x, 0, 0}), 1).photons.at(0);
}

/// In a hall, "left" and "right" touch at x = 0, and "core" lies in "right", flush with that face.
Bench touching_boxes() {
  Bench bench;
  bench.volumes = {{"hall"}, {"left", "hall"}, {"right", "hall"}, {"core", "right"}};
  auto const add = [&](char const* volume, Vec3d size, Vec3d centre) {
    bench.add({.mesh = make_box(size), .inside = "world", .outside = "world", .volume = volume}, {centre});
  };
  add("hall", {100, 100, 100}, {});
  add("left", {10, 10, 10}, {-5, 0, 0});
  add("right", {10, 20, 20}, {5, 0, 0});
  add("core", {2, 2, 2}, {1, 0, 0});
  return bench;
}

constexpr Vec3d facing_core{-3, 0.2, 0.3};
constexpr Vec3d facing_right{-3, 3, 0.3};

TEST_P(Volumes, ASurfaceMayDifferByDirection) {
  Bench bench;
  bench.add({.mesh = make_box({2, 2, 2}), .inside = "world", .outside = "world", .inward_surface = "sensor"});
  EXPECT_EQ(shot(GetParam(), bench, {-5, 0.1, 0.2}, 1).fate(), Fate::detected);
  EXPECT_EQ(shot(GetParam(), bench, {0, 0.1, 0.2}, 1).fate(), Fate::escaped);
  bench.solids[0].parts[0].surface = "black";
  EXPECT_EQ(shot(GetParam(), bench, {-5, 0.1, 0.2}, 1).fate(), Fate::detected);
  EXPECT_EQ(shot(GetParam(), bench, {0, 0.1, 0.2}, 1).fate(), Fate::surface_absorbed);
  bench.solids[0].parts[0].outward_surface = "mirror";
  EXPECT_EQ(shot(GetParam(), bench, {0, 0.1, 0.2}, 1).fate(), Fate::unfinished);
}

TEST_P(Volumes, AnOpaqueMaterialStopsLightThatItsSurfaceLetsBy) {
  for (auto const& [surface, detected] :
       {std::pair{Surface{"", SimpleSurface{.detect = 0.25}}, 0.25},
        {{"", Geant4Surface{.reflectivity = 0, .efficiency = 1}}, 0},
        {{"", Geant4Surface{.metal = true, .reflectivity = 0, .efficiency = 1}}, 1}}) {
    Bench bench = interface(1, 1.5, surface);
    bench.materials[1].opaque = true;
    FateCounts const fates = shine(GetParam(), bench, oblique_beam(1, 0), 10000).fates;
    EXPECT_TRUE(is_share(fates[Fate::detected], 10000, detected));
    EXPECT_EQ(fates[Fate::detected] + fates[Fate::surface_absorbed], 10000);
    EXPECT_EQ(shine(GetParam(), bench, beam({1, 2, -5}, {0, 0, 1}), 10).fates[Fate::surface_absorbed], 10);
  }
}

TEST_P(Volumes, ABorderActsOnlyBetweenItsTwoVolumesAndOneWay) {
  Bench bench = touching_boxes();
  bench.volumes[1].borders = {{"hall", "black"}, {"core", "sensor"}};
  EXPECT_EQ(shot(GetParam(), bench, facing_core, 1).channel, 3);
  EXPECT_EQ(shot(GetParam(), bench, facing_right, 1).fate(), Fate::escaped);
  EXPECT_EQ(shot(GetParam(), bench, facing_right, -1).fate(), Fate::surface_absorbed);
  EXPECT_NEAR(shot(GetParam(), bench, {1, 0.2, 0.3}, -1).position.x, -10, 1e-6);
}

TEST_P(Volumes, SkinsTakeTurnsAsInGeant4) {
  Bench bench = touching_boxes();
  bench.volumes[2].skin = "black";
  EXPECT_EQ(shot(GetParam(), bench, facing_right, 1).fate(), Fate::surface_absorbed);
  EXPECT_NEAR(shot(GetParam(), bench, facing_core, 1).position.x, 2, 1e-6);  // past the mother's face

  bench.volumes[3].skin = "sensor";
  EXPECT_EQ(shot(GetParam(), bench, {5, 0.2, 0.3}, -1).channel, 3);  // the daughter's comes first
  bench.volumes[1].skin = "black";
  EXPECT_EQ(shot(GetParam(), bench, facing_core, 1).fate(), Fate::surface_absorbed);
  bench.volumes[1].borders = {{"core", "sensor"}};
  EXPECT_EQ(shot(GetParam(), bench, facing_core, 1).channel, 3);
}

TEST_P(Volumes, FlushFacesLeadFromTheInnermostMediumToTheInnermost) {
  Bench bench = touching_boxes();
  bench.materials.push_back({"glass", 1.5});
  bench.solids[1].parts[0].inside = bench.solids[2].parts[0].inside = bench.solids[3].parts[0].outside =
      "glass";
  auto const photons = after_steps(GetParam(), bench, beam({1, 0.2, 0.3}, {-1, 0, 0}), 10000);
  EXPECT_TRUE(is_share(having(photons, flag::reflected_specular).size(), 10000, 0.04));
  EXPECT_EQ(having(photons, flag::transmitted).at(0).medium, 1);
}

TEST_P(Volumes, AFilmOfNoThicknessIsNotThere) {
  Bench bench = touching_boxes();
  bench.volumes.push_back({"film", "hall", "black"});
  bench.materials.push_back({.name = "ink", .absorption_length = 1e-3});
  bench.add({.mesh = make_box({1e-9, 8, 8}), .inside = "ink", .outside = "world", .volume = "film"},
            {{-20, 0, 0}});
  EXPECT_EQ(shot(GetParam(), bench, facing_right, -1).fate(), Fate::escaped);
  // Nor does it give its medium to a photon that meets it first.
  EXPECT_EQ(shot(GetParam(), bench, {-18, 1, 2}, -1).fate(), Fate::escaped);
}

TEST(PartSurfaces, GiveABorderWithItsMotherToTheDaughterAlone) {
  SceneDescription scene{"air"};
  scene.volumes = {{"hall", "", "", {{"left", "inward"}}},
                   {"left", "hall", "skin", {{"right", "between"}}},
                   {"right", "hall"}};
  PartSurfaces const surfaces(scene);
  auto const of_volume = [&](std::string const& volume) {
    return surfaces.of({.mesh = {}, .inside = "air", .outside = "air", .volume = volume});
  };
  using testing::ElementsAre;
  EXPECT_THAT(of_volume("hall"), testing::IsEmpty());
  EXPECT_THAT(of_volume("left"), ElementsAre("between", "inward", "skin"));
  EXPECT_THAT(of_volume("right"), ElementsAre("between"));
  EXPECT_THAT(surfaces.of({{}, "air", "air", "both", {}, "in"}), ElementsAre("both", "in"));
}

TEST_P(Volumes, APhotonEscapesWhereItLeavesTheOutermost) {
  Bench bench;
  bench.volumes = {{"hall", "", "mirror"}};
  bench.add({.mesh = make_sphere(10, 128), .inside = "world", .outside = "world", .volume = "hall"});
  for (Photon const& photon : shine(GetParam(), bench, flash(), 100).photons) {
    ASSERT_EQ(photon.fate(), Fate::escaped);
    ASSERT_NEAR(length(photon.position), 10, 0.02);
  }
}

TEST_P(Volumes, ACopyMayReportToAnothersChannel) {
  Bench bench = touching_boxes();
  bench.volumes[3].skin = "sensor";
  bench.placements[3].channels = false;
  bench.placements[3].report_to = {2};
  EXPECT_EQ(shot(GetParam(), bench, facing_core, 1).channel, 2);
  bench.placements[3].report_to = {3};
  EXPECT_REFUSED(shot(GetParam(), bench, facing_core, 1), "reports to channel 3 of 3");
}

TEST_P(Volumes, RefuseALoopOfMothers) {
  Bench bench = touching_boxes();
  bench.volumes[2].mother = "core";
  EXPECT_REFUSED(shot(GetParam(), bench, {}, 1), "lies in itself");
}

}  // namespace
}  // namespace kodet::test
