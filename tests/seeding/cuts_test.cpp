#include <kodet/seeding/plan.hpp>

#include "../support/testing.hpp"
#include "samples.hpp"

namespace kodet::seeding {
namespace {

TEST(Cuts, GiveTheConstantsOfActs) {
  Cuts cuts = pixel_cuts();
  cuts.radLengthPerSeed = 0.1F;
  Rules const rules = Plan(cuts).rules;
  EXPECT_EQ(rules.grid.phi_bins, 53);
  EXPECT_EQ(rules.triplets.min_diameter_squared, 2781625.5F);
  EXPECT_EQ(rules.triplets.scattering_at_min_pt, 0.00154008681F);
  EXPECT_EQ(rules.triplets.scattering_per_curvature, 4283.94482F);
}

void expect_refused(void (*change)(Cuts&), char const* words) {
  Cuts cuts;
  change(cuts);
  EXPECT_REFUSED(validate(cuts), words);
}

TEST(Cuts, OutOfRangeAreRefusedByName) {
  expect_refused([](Cuts& c) { c.impactMax = NAN; }, "impactMax");
  expect_refused([](Cuts& c) { c.deltaRMinTop = -1; }, "deltaRMinTop");
  expect_refused([](Cuts& c) { c.phiMax = 6.28F; }, "phiMax");
  expect_refused([](Cuts& c) { c.compatSeedLimit = 17; }, "compatSeedLimit");
  expect_refused([](Cuts& c) { c.forwardSeedConfirmationRange.nTopForLargeR = -1; },
                 "forwardSeedConfirmationRange.nTopForLargeR");
}

TEST(Cuts, ThatCouldOnlyGiveNothingAreRefused) {
  expect_refused([](Cuts& c) { c.minPt = 0.5; }, "minPt: a track of 0.5 MeV turns back");
  expect_refused([](Cuts& c) { c.zMin = 3000; }, "zMin (3000) must be below zMax");
  expect_refused([](Cuts& c) { c.deltaRMinTop = 300; }, "deltaRMinTop (300) must be below deltaRMax (270)");
  expect_refused([](Cuts& c) { c.rMax = 50; }, "rMinMiddle");
  expect_refused([](Cuts& c) { c.maxSeedsPerSpMConf = 0; }, "maxSeedsPerSpMConf");
}

TEST(Cuts, ListsMustFitTheZBins) {
  expect_refused([](Cuts& c) { c.zBinEdges = {0, 5, 5}; }, "zBinEdges");
  expect_refused([](Cuts& c) { c.zBinNeighborsTop = {{0, 1}}; }, "zBinNeighborsTop: has 1 entries");
  expect_refused([](Cuts& c) { c.rRangeMiddleSP = {{60, 120}, {90, 80}}; }, "rRangeMiddleSP: [90, 80]");
  expect_refused([](Cuts& c) { c.zBinsCustomLooping = {3}; }, "there is no bin 3");
  expect_refused([](Cuts& c) { c.zBinsCustomLooping = {1, 1}; }, "twice");
  expect_refused([](Cuts& c) { c.cotThetaMax = 1e-5F; }, "cells, above the limit");
}

}  // namespace
}  // namespace kodet::seeding
