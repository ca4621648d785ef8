#include "oracle.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include <kodet/seeding/host_seeder.hpp>

#include "../support/testing.hpp"
#include "samples.hpp"

namespace kodet::seeding {
namespace {

class RandomCuts {
 public:
  explicit RandomCuts(int seed) : random_(seed) {
    choose_grid();
    choose_dublets();
    choose_filter();
  }

  Cuts cuts;

 private:
  float real(float low, float high) { return std::uniform_real_distribution(low, high)(random_); }
  int whole(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }
  bool coin() { return whole(0, 1) == 1; }

  void choose_grid() {
    cuts.bFieldInZ = real(1.5, 2.5) * (coin() ? 1 : -1);
    cuts.minPt = real(200, 900);
    cuts.rMax = real(150, 300);
    cuts.deltaRMax = real(60, 320);
    cuts.cotThetaMax = real(3, 28);
    cuts.impactMax = real(1, 25);
    cuts.zMin = real(-2000, -500);
    cuts.zMax = real(500, 2000);
    if (whole(0, 3) == 0) {
      cuts.phiMin = real(-3, -1);
      cuts.phiMax = real(1, 3);
    }
    cuts.phiBinDeflectionCoverage = whole(1, 3);
    cuts.numPhiNeighbors = whole(0, 4);
    cuts.maxPhiBins = whole(0, 4) == 0 ? whole(1, 9) : whole(20, 300);
    cuts.useVariableMiddleSPRange = whole(0, 2) == 0;
    cuts.deltaRMiddleMinSPRange = real(0, 30);
    cuts.deltaRMiddleMaxSPRange = real(0, 30);
    cuts.rMinMiddle = real(0, 70);
    cuts.rMaxMiddle = real(100, 200);
    if (coin()) choose_z_lists();
  }

  void choose_z_lists() {
    // Some edges lie on the generator's discs.
    cuts.zBinEdges = {-1600, -960, -600, -250, real(-100, 100), 250, 700, 1100, 1600};
    std::vector<int> bins(cuts.zBinEdges.size() - 1);
    std::iota(bins.begin(), bins.end(), 1);
    bool const radii = coin(), neighbours = coin();
    for (std::size_t k = 0; k < bins.size(); ++k) {
      if (radii) cuts.rRangeMiddleSP.push_back({real(30, 90), real(90, 170)});
      if (neighbours) cuts.zBinNeighborsBottom.push_back({whole(-3, 0), whole(0, 3)});
      if (neighbours) cuts.zBinNeighborsTop.push_back({whole(-3, 1), whole(1, 3)});
    }
    std::ranges::shuffle(bins, random_);
    if (coin()) cuts.zBinsCustomLooping.assign(bins.begin(), bins.end() - whole(0, 2));
  }

  void choose_dublets() {
    cuts.deltaRMin = real(0, 25);
    if (coin()) cuts.deltaRMinBottom = real(0, 30);
    if (coin()) cuts.deltaRMinTop = real(0, 30);
    if (coin()) cuts.deltaRMaxBottom = real(50, 200);
    if (coin()) cuts.deltaRMaxTop = real(50, 200);
    if (coin()) cuts.deltaZMin = real(-500, -50);
    if (coin()) cuts.deltaZMax = real(50, 500);
    cuts.collisionRegionMin = real(-300, -50);
    cuts.collisionRegionMax = real(50, 300);
    cuts.interactionPointCut = coin();
    cuts.helixCutTolerance = real(0.5, 1.5);
    cuts.sigmaScattering = real(1, 15);
    cuts.radLengthPerSeed = real(0.02, 0.2);
  }

  void choose_filter() {
    cuts.deltaInvHelixDiameter = real(1e-5, 3e-4);
    cuts.compatSeedWeight = real(10, 300);
    cuts.compatSeedLimit = whole(1, 4);
    cuts.impactWeightFactor = whole(0, 5) == 0 ? 0 : real(0.5, 100);
    cuts.zOriginWeightFactor = real(0, 2);
    cuts.seedWeightIncrement = real(0, 500);
    cuts.numSeedIncrement = static_cast<float>(whole(0, 3));
    cuts.useDeltaRinsteadOfTopRadius = coin();
    cuts.maxSeedsPerSpM = whole(0, 6);
    cuts.maxSeedsPerSpMConf = whole(1, 8);
    cuts.maxQualitySeedsPerSpMConf = whole(0, 8);
    cuts.seedConfirmation = coin();
    for (ConfirmationRange* range :
         {&cuts.centralSeedConfirmationRange, &cuts.forwardSeedConfirmationRange}) {
      *range = {real(-600, -50), real(50, 600), real(20, 140), whole(0, 2),
                whole(1, 3),     real(20, 80),  real(30, 200), real(0, 2)};
    }
  }

  std::mt19937 random_;
};

KODET_BACKEND_SUITE(Oracle);

TEST_P(Oracle, AgreesBitForBitOverRandomOptions) {
  int mixes_with_many_seeds = 0;
  for (int mix = 0; mix < 100; ++mix) {
    SCOPED_TRACE(mix);
    Cuts const cuts = RandomCuts(mix).cuts;
    auto const points = layered_event(mix, 300).points;
    OracleResult const expected = oracle_seeds(points, cuts);
    FoundSeeds const found = HostSeeder(GetParam(), cuts).find(points);
    ASSERT_EQ(found.seeds, expected.seeds);
    ASSERT_EQ(found.statistics.counts, expected.counts);
    mixes_with_many_seeds += static_cast<int>(expected.seeds.size() > 50);
  }
  EXPECT_GT(mixes_with_many_seeds, 80);
}

TEST_P(Oracle, AgreesWhenMemoryForcesManyRuns) {
  auto const points = layered_event(1, 300).points;
  for (Cuts const& cuts : {pixel_cuts(), confirming_cuts()}) {
    OracleResult const expected = oracle_seeds(points, cuts);
    ASSERT_GT(expected.seeds.size(), 300U);
    for (std::size_t const bytes : {10'000, 200'000}) {
      FoundSeeds const found = HostSeeder(GetParam(), cuts, bytes).find(points);
      EXPECT_EQ(found.seeds, expected.seeds);
      EXPECT_EQ(found.statistics.counts, expected.counts);
    }
  }
}

TEST_P(Oracle, AgreesWhenNoMiddleFitsTheMemory) {
  auto const points = layered_event(1, 15).points;
  for (Cuts const& cuts : {pixel_cuts(), confirming_cuts()}) {
    auto const seeds = HostSeeder(GetParam(), cuts, 1).find(points).seeds;
    EXPECT_GT(seeds.size(), 10U);
    EXPECT_EQ(seeds, oracle_seeds(points, cuts).seeds);
  }
}

TEST_P(Oracle, AgreesOnEachOfManyEvents) {
  Cuts variable = confirming_cuts();
  variable.useVariableMiddleSPRange = true;
  for (Cuts const& cuts : {pixel_cuts(), variable}) {
    std::vector<SpacePoint> points;
    std::vector<std::uint32_t> starts{0};
    std::vector<Seed> expected;
    std::vector<std::size_t> expected_starts{0};
    for (int const tracks : {0, 200, 1, 0, 150, 30, 0}) {
      auto event = layered_event(starts.size(), tracks).points;
      if (tracks == 150) std::erase_if(event, [](SpacePoint const& p) { return std::hypot(p.x, p.y) < 40; });
      for (Seed seed : oracle_seeds(event, cuts).seeds) {
        for (std::uint32_t* index : {&seed.bottom, &seed.middle, &seed.top}) *index += starts.back();
        expected.push_back(seed);
      }
      points.insert(points.end(), event.begin(), event.end());
      starts.push_back(points.size());
      expected_starts.push_back(expected.size());
    }
    FoundSeeds const found = HostSeeder(GetParam(), cuts).find(points, starts);
    EXPECT_EQ(found.seeds, expected);
    EXPECT_EQ(found.event_starts, expected_starts);
  }
}

/// A jet: `count` points in each of four layers, around three middle points.
std::vector<SpacePoint> jet(int count) {
  std::mt19937 random(count);
  std::uniform_real_distribution<float> spread(-1, 1);
  std::vector<SpacePoint> points;
  for (float const r : {32, 45, 72, 130, 172}) {
    for (int i = 0; i < (r == 72 ? 3 : count); ++i)
      points.push_back({r, r / 50 * spread(random), 40 * spread(random), 0, 1e-4F});
  }
  return points;
}

TEST_P(Oracle, AgreesWhereOneMiddleHasThousandsOfDublets) {
  Cuts every_triplet = pixel_cuts();
  every_triplet.maxSeedsPerSpM = every_triplet.maxSeedsPerSpMConf = 1'000'000;
  for (auto const& [cuts, count] :
       {std::pair{pixel_cuts(), 2500}, {confirming_cuts(), 600}, {every_triplet, 100}}) {
    OracleResult const expected = oracle_seeds(jet(count), cuts);
    ASSERT_GE(expected.counts.most_tops, 2U * count);
    HostSeeder seeder(GetParam(), cuts);
    for (int run = 0; run < 2; ++run) {
      FoundSeeds const found = seeder.find(jet(count));
      EXPECT_EQ(found.statistics.counts, expected.counts);
      EXPECT_EQ(found.seeds, expected.seeds);
    }
  }
}

TEST_P(Oracle, AgreesOnDuplicatedPointsWithNoLeastGap) {
  auto points = layered_event(2, 100).points;
  auto const copies = points;
  points.insert(points.end(), copies.begin(), copies.end());
  for (Cuts cuts : {pixel_cuts(), confirming_cuts()}) {
    cuts.deltaRMinBottom = cuts.deltaRMinTop = cuts.deltaRMin = 0;
    auto const seeds = HostSeeder(GetParam(), cuts).find(points).seeds;
    EXPECT_GT(seeds.size(), 100U);
    EXPECT_EQ(seeds, oracle_seeds(points, cuts).seeds);
  }
}

}  // namespace
}  // namespace kodet::seeding
