#include <map>
#include <set>

#include <kodet/seeding/host_seeder.hpp>

#include "../seeding/samples.hpp"
#include "../support/draw.hpp"
#include "../support/testing.hpp"

namespace kodet::seeding {
namespace {

using test::Draw;
using test::for_each_case;

/// Tracks through layers at random radii, among noise.
std::vector<SpacePoint> random_event(Draw& draw) {
  GeneratorOptions options;
  options.seed = draw.whole(0, 1 << 30);
  options.tracks = draw.whole(50, 400);
  options.noise_per_track = draw.real(0, 4);
  options.barrel_radii = {draw.real(25, 50), draw.real(62, 80), draw.real(90, 118), draw.real(130, 190)};
  return generate_event(options).points;
}

Cuts random_cuts(Draw& draw) {
  Cuts cuts = draw.chance() ? pixel_cuts() : confirming_cuts();
  cuts.minPt = draw.real(300, 700);
  cuts.impactMax = static_cast<float>(draw.real(1, 15));
  cuts.deltaRMin = static_cast<float>(draw.real(1, 10));
  cuts.collisionRegionMax = static_cast<float>(draw.real(50, 250));
  cuts.maxSeedsPerSpM = draw.whole(0, 4);
  return cuts;
}

double radius(SpacePoint const& point) { return std::hypot(point.x, point.y); }

KODET_BACKEND_SUITE(AnyEvent);

TEST_P(AnyEvent, SeedsAreDistinctAndKeepToTheCuts) {
  for_each_case(30, [&](Draw& draw) {
    constexpr double rounding = 1e-3;
    Cuts const cuts = random_cuts(draw);
    auto const points = random_event(draw);
    auto const seeds = HostSeeder(GetParam(), cuts).find(points).seeds;
    ASSERT_FALSE(seeds.empty());
    std::set<std::array<std::uint32_t, 3>> seen;
    std::map<std::uint32_t, int> seeds_of_middle;
    for (Seed const& seed : seeds) {
      ASSERT_TRUE(seen.insert({seed.bottom, seed.middle, seed.top}).second);
      ASSERT_LE(++seeds_of_middle[seed.middle], cuts.maxSeedsPerSpM + 1);
      SpacePoint const bottom = points.at(seed.bottom), middle = points.at(seed.middle),
                       top = points.at(seed.top);
      ASSERT_GT(radius(middle) - radius(bottom), cuts.deltaRMin - rounding);
      ASSERT_GT(radius(top) - radius(middle), cuts.deltaRMin - rounding);
      ASSERT_GT(radius(middle), cuts.rMinMiddle - rounding);
      ASSERT_LT(radius(middle), cuts.rMaxMiddle + rounding);
      double const vertex =
          middle.z - radius(middle) * (middle.z - bottom.z) / (radius(middle) - radius(bottom));
      ASSERT_GT(vertex, cuts.collisionRegionMin - 0.1);
      ASSERT_LT(vertex, cuts.collisionRegionMax + 0.1);
    }
  });
}

TEST_P(AnyEvent, ReversingTheFieldReversesOnlyTheCharges) {
  for_each_case(10, [&](Draw& draw) {
    Cuts cuts = random_cuts(draw);
    auto const points = random_event(draw);
    FoundSeeds const forward = HostSeeder(GetParam(), cuts).find(points);
    cuts.bFieldInZ = -cuts.bFieldInZ;
    FoundSeeds const reversed = HostSeeder(GetParam(), cuts).find(points);
    ASSERT_EQ(forward.seeds, reversed.seeds);
    for (std::size_t i = 0; i < forward.seeds.size(); ++i) {
      ASSERT_EQ(forward.parameters[i].charge, -reversed.parameters[i].charge);
      ASSERT_EQ(forward.parameters[i].pt, reversed.parameters[i].pt);
    }
  });
}

TEST_P(AnyEvent, PointsOutsideTheGridAndEarlierEventsChangeNothing) {
  for_each_case(20, [&](Draw& draw) {
    Cuts const cuts = random_cuts(draw);
    auto const points = random_event(draw);
    std::vector<Seed> expected = HostSeeder(GetParam(), cuts).find(points).seeds;

    std::vector<SpacePoint> padded;
    std::vector<std::uint32_t> new_index;
    for (SpacePoint const& point : points) {
      while (draw.chance(0.3))
        padded.push_back(draw.chance() ? SpacePoint{point.x, point.y, 1.01F * cuts.zMax}
                                       : SpacePoint{1.01F * cuts.rMax, point.y, point.z});
      new_index.push_back(padded.size());
      padded.push_back(point);
    }
    for (Seed& seed : expected) {
      for (std::uint32_t* index : {&seed.bottom, &seed.middle, &seed.top}) *index = new_index[*index];
    }
    HostSeeder used(GetParam(), cuts, static_cast<std::size_t>(draw.scale(1e5, 1e8)));
    used.find(random_event(draw));
    ASSERT_EQ(used.find(padded).seeds, expected);
  });
}

}  // namespace
}  // namespace kodet::seeding
