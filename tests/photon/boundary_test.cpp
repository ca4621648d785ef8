#include "../support/optics.hpp"

namespace kodet::test {
namespace {

KODET_BACKEND_SUITE(Boundaries);

constexpr std::size_t many = 100000;

Transform const turned_far_away{{30000.123, -7, 0.4}, rotation_from_z_to(normalized(Vec3d{3, -1, 2}))};

Transform moved(Transform const& frame, Vec3d offset) { return {frame(offset), frame.rotation}; }

Flash beam_in(Transform const& frame, Vec3d start, Vec3d direction, Vec3d polarization = {0, 1, 0}) {
  return beam(frame(start), Vec3f(frame.rotation * direction), Vec3f(frame.rotation * polarization));
}

TEST_P(Boundaries, TouchingSolidsMeetWithoutTheWorldBetweenThem) {
  // With air between the blocks, all of this light would be totally reflected.
  double const in = 1;
  double const out = std::asin(1.8 * std::sin(in) / 1.6);
  for (Transform const& frame : {Transform{}, turned_far_away}) {
    for (double const gap : {0.0, 3e-6, -3e-6}) {
      Bench bench;
      bench.materials.insert(bench.materials.end(), {{"crystal", 1.8}, {"window", 1.6}});
      bench.add({make_box({200, 200, 20.2}), "crystal", "world"}, moved(frame, {0, 0, 10.1}));
      bench.add({make_cylinder(70, 6.6, 7), "window", "world"}, moved(frame, {0, 0, -3.3 - gap}));
      auto const photons =
          after_steps(GetParam(), bench, beam_in(frame, {0, 0, 5}, {std::sin(in), 0, -std::cos(in)}), many);
      auto const transmitted = having(photons, flag::transmitted);
      EXPECT_TRUE(is_share(transmitted.size(), many, 1 - square(std::sin(in - out) / std::sin(in + out))));
      for (Photon const& photon : photons)
        ASSERT_EQ(photon.medium, (photon.flags & flag::transmitted) != 0 ? 2 : 1);
    }
  }
}

TEST_P(Boundaries, ASolidFlushWithItsMothersWallMeetsTheWorld) {
  Bench bench;
  bench.materials.insert(bench.materials.end(), {{"oil", 1.2}, {"glass", 2}});
  bench.add({make_box({100, 100, 100}), "oil", "world"})
      .add({make_box({10, 10, 10}), "glass", "oil"}, {{0, 0, 45}});
  for (auto const& [start, medium] : {std::pair{45.0, 0}, {60.0, 2}}) {
    auto const transmitted =
        having(after_steps(GetParam(), bench, beam({1, 2, start}, {0, 0, start < 50 ? 1.0F : -1.0F}), many),
               flag::transmitted);
    EXPECT_TRUE(is_share(transmitted.size(), many, 8.0 / 9));
    EXPECT_EQ(transmitted.at(0).medium, medium);
  }
}

TEST_P(Boundaries, SurfacesThatLieOnOneAnotherAllAct) {
  Bench bench;
  bench.surfaces.push_back({"half", SimpleSurface{.detect = 0.5}});
  bench.materials.push_back({"gas", 1});
  bench.add({make_box({100, 100, 100}), "gas", "world", "black"})
      .add({sheet(10), "gas", "gas", "half"}, {{0, 0, 50}});
  FateCounts const fates = shine(GetParam(), bench, beam({1, 2, 0}, {0, 0, 1}), many).fates;
  EXPECT_EQ(fates[Fate::escaped], 0);
  EXPECT_TRUE(is_share(fates[Fate::detected], many, 0.5));
}

TEST_P(Boundaries, ABeamOnASeamMeetsOneSurfaceOnly) {
  Bench bench;
  bench.surfaces.push_back({"half", SimpleSurface{.detect = 0.5}});
  for (double const x : {-10, 10}) {
    for (double const y : {-10, 10}) bench.add({sheet(10), "world", "world", "half"}, {{x, y, 0}});
  }
  Results const results = shine(GetParam(), bench, beam({0, 0, 100}, {0, 0, -1}), many);
  ASSERT_EQ(results.readouts.size(), 4);
  for (Readout const& readout : results.readouts) EXPECT_TRUE(is_share(readout.count, many, 0.125));
}

TEST_P(Boundaries, APhotonStartsInTheMediumBeforeTheFirstFaceAhead) {
  Bench bench;
  bench.materials.push_back({.name = "ink", .absorption_length = 1e-3});
  bench.add({sheet(), "ink", "world"}).add_box(1, "black", {500, 0, -100});
  EXPECT_EQ(shine(GetParam(), bench, beam({1, 2, -50}, {0, 0, 1}), 100).fates[Fate::bulk_absorbed], 100);
  EXPECT_EQ(shine(GetParam(), bench, beam({1, 2, -50}, {0, 0, -1}), 100).fates[Fate::escaped], 100);
}

TEST_P(Boundaries, MirroredPlacementsKeepTheirInside) {
  for (Vec3d const position : {Vec3d{}, Vec3d{0.1, 0, 0}}) {
    Bench bench;
    bench.materials.push_back({.name = "ink", .absorption_length = 1e-3});
    bench.add({make_box({10, 10, 10}), "ink", "world"}, {position, {{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}});
    EXPECT_EQ(shine(GetParam(), bench, flash(), 100).fates[Fate::bulk_absorbed], 100);
  }
}

TEST_P(Boundaries, AShortAbsorptionLengthGivesTheSameYieldAt30Metres) {
  // Light is shifted just under the face of a block that absorbs both colours within 0.2 um.
  // From an exponential depth, (1 - ln 2) / 2 of the isotropic light gets back out.
  Mesh shifted = make_box({64, 64, 64});
  for (Vec3f& vertex : shifted.vertices) vertex.z += 30000;
  for (auto const& [mesh, frame, top] : {std::tuple{make_box({64, 64, 64}), Transform{}, 32.0},
                                         {make_box({64, 64, 64}), turned_far_away, 32.0},
                                         {shifted, Transform{}, 30032.0}}) {
    Bench bench;
    bench.materials.push_back(
        {.name = "shifter", .components = {{2e-4, {{200, 1}, {300, 0}}, Spectrum{{400, 1}, {450, 1}}}}});
    bench.add({mesh, "shifter", "world"}, frame);
    Flash source = beam_in(frame, {1, 2, top + 100}, {0, 0, -1});
    source.shortest_wavelength = source.longest_wavelength = 128;
    EXPECT_TRUE(is_share(shine(GetParam(), bench, source, 4 * many).fates[Fate::escaped], 4 * many,
                         (1 - std::log(2)) / 2));
  }
}

}  // namespace
}  // namespace kodet::test
