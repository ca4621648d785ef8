#include <cfenv>

#include <kodet/seeding/host_seeder.hpp>

#include "../support/testing.hpp"
#include "samples.hpp"

namespace kodet::seeding {
namespace {

class HardInput : public testing::TestWithParam<Backend> {
 protected:
  /// Also checks that every number is finite, and every seed has three different positions.
  static FoundSeeds find(std::vector<SpacePoint> const& points, Cuts const& cuts = pixel_cuts()) {
    FoundSeeds found = HostSeeder(GetParam(), cuts).find(points);
    for (std::size_t i = 0; i < found.seeds.size(); ++i) {
      Seed const& seed = found.seeds[i];
      TrackParameters const& track = found.parameters[i];
      EXPECT_TRUE(std::isfinite(seed.quality + seed.z_vertex + track.pt + track.eta + track.phi + track.d0 +
                                track.z0));
      auto const r = [&](std::uint32_t p) { return std::hypot(double{points[p].x}, double{points[p].y}); };
      EXPECT_TRUE(r(seed.bottom) < r(seed.middle) && r(seed.middle) < r(seed.top));
    }
    return found;
  }

  static double efficiency(Cuts const& cuts) {
    GeneratorOptions options;
    options.tracks = 300;
    options.max_eta = 1.5;
    options.field = cuts.bFieldInZ;
    Event const event = generate_event(options);
    auto const performance =
        measure_performance(find(event.points, cuts).seeds, event.particle_ids, event.particles);
    return static_cast<double>(performance.found) / static_cast<double>(performance.particles);
  }
};

INSTANTIATE_TEST_SUITE_P(, HardInput, testing::ValuesIn(available_backends()),
                         [](auto const& test) { return to_string(test.param); });

TEST_P(HardInput, DefaultCutsFindTheTracks) { EXPECT_GT(efficiency(Cuts{}), 0.95); }

TEST_P(HardInput, NoFieldIsRefusedAndAWeakOrReversedOneWorks) {
  Cuts cuts = pixel_cuts();
  cuts.bFieldInZ = 0;
  EXPECT_REFUSED(find({}, cuts), "bFieldInZ");
  for (double const field : {0.1, -2.0}) {
    cuts.bFieldInZ = field;
    EXPECT_GT(efficiency(cuts), 0.95) << field;
  }
}

TEST_P(HardInput, OneZBinMayBeLongerThanTheDetector) {
  Cuts cuts = pixel_cuts();
  cuts.zMin = -2000;
  cuts.zMax = 2000;
  cuts.cotThetaMax = 27.2899F;
  cuts.deltaRMax = 160;
  EXPECT_GT(efficiency(cuts), 0.95);
}

TEST_P(HardInput, ImpactMayExceedTheInnerRadiusOfThePhiBins) {
  Cuts cuts = pixel_cuts();
  cuts.deltaRMax = 198;
  EXPECT_GT(efficiency(cuts), 0.95);
}

TEST_P(HardInput, AStraightLineIsASeedAndRaisesNoException) {
  std::feclearexcept(FE_ALL_EXCEPT);
  FoundSeeds const found = find({{32, 0, 10}, {72, 0, 20}, {112, 0, 30}});
  EXPECT_EQ(std::fetestexcept(FE_DIVBYZERO | FE_INVALID), 0);
  ASSERT_EQ(found.seeds.size(), 1U);
  EXPECT_EQ(found.parameters[0].pt, max_pt);
  EXPECT_EQ(found.parameters[0].charge, 0);
  EXPECT_FLOAT_EQ(found.parameters[0].z0, 2);
}

TEST_P(HardInput, SingleMuonsFarAlongTheBeamAreFound) {
  Cuts cuts = pixel_cuts();
  cuts.deltaRMax = 80;
  for (int i = 0; i < 40; ++i) {
    float const theta = 1.38F + 0.001F * i;
    TrackParameters const muon{
        1000.0F * (1 + i), i % 2 == 0 ? 1 : -1, -std::log(std::tan(theta / 2)), 0.157F * i - 3, 0,
        96 + 0.1F * i};
    EXPECT_EQ(find(track_points(muon), cuts).seeds.size(), 2U) << i;
  }
}

TEST_P(HardInput, PointsAtPhiOfPiAreKept) {
  for (float const zero : {0.0F, -0.0F}) {
    FoundSeeds const found = find({{-32, zero, 0}, {-72, 0, 0}, {-116, zero, 0}});
    EXPECT_EQ(found.statistics.points_in_grid, 3U);
    EXPECT_EQ(found.seeds.size(), 1U);
  }
  Cuts half_turn = pixel_cuts();
  half_turn.phiMax = 0;
  EXPECT_EQ(find({{-32, 0, 0}, {-72, 0, 0}, {-116, 0, 0}}, half_turn).seeds.size(), 1U);
}

TEST_P(HardInput, APointIsNeverPairedWithItselfOrItsCopy) {
  Cuts cuts = pixel_cuts();
  cuts.deltaRMinBottom = cuts.deltaRMinTop = 0;
  EXPECT_THAT(find(std::vector<SpacePoint>(500, {72, 0, 0}), cuts).seeds, testing::IsEmpty());
  EXPECT_GT(efficiency(cuts), 0.95);
}

TEST_P(HardInput, ExtremeButFinitePointsDoNoHarm) {
  Cuts cuts = pixel_cuts();
  cuts.rMinMiddle = cuts.deltaRMin = 0;
  cuts.collisionRegionMin = -infinity;
  cuts.collisionRegionMax = infinity;
  auto points = track_points({2000, 1, 0, 0, 0, 0});
  points.insert(points.end(), {{0, 0, 0},
                               {1e-30F, 0, 0},
                               {2e-30F, 0, 0},
                               {1e-15F, 0, 0},
                               {3e38F, 3e38F, 0},
                               {50, 0, -3e38F},
                               {90, 1, 0, 3e38F, 3e38F}});
  EXPECT_GE(find(points, cuts).seeds.size(), 2U);
}

TEST_P(HardInput, TheFirstBadPointIsNamedAndTheSeederStaysUsable) {
  HostSeeder seeder(GetParam(), pixel_cuts());
  auto const good = track_points({2000, 1, 0, 0, 0, 0});
  for (SpacePoint const bad :
       {SpacePoint{NAN, 0, 0}, {0, infinity, 0}, {1, 1, NAN}, {1, 1, 1, -1, 0}, {1, 1, 1, 0, NAN}}) {
    auto points = good;
    points.insert(points.end(), 3, bad);
    EXPECT_REFUSED(seeder.find(points), "point 4 is");
  }
  EXPECT_EQ(seeder.find(good).seeds.size(), 4U);
}

TEST_P(HardInput, AnEmptyEventHasNoSeeds) {
  for (Cuts const& cuts : {pixel_cuts(), confirming_cuts()}) {
    FoundSeeds const found = find({}, cuts);
    EXPECT_THAT(found.seeds, testing::IsEmpty());
    EXPECT_THAT(found.event_starts, testing::ElementsAre(0, 0));
  }
}

TEST_P(HardInput, EventStartsMustCoverThePoints) {
  HostSeeder seeder(GetParam(), pixel_cuts());
  std::vector<SpacePoint> const points(4);
  for (std::vector<std::uint32_t> const& starts : {std::vector{0U}, {0, 2}, {1, 4}, {0, 3, 2, 4}}) {
    EXPECT_REFUSED(seeder.find(points, starts), "event_starts");
  }
}

}  // namespace
}  // namespace kodet::seeding
