#include <kodet/pdf/analyzer.hpp>

#include "../support/optics.hpp"

namespace kodet::test {
namespace {

KODET_BACKEND_SUITE(Likelihoods);

constexpr double arrival = 300 / speed_of_light;

/// 100 photons cross two sheets at 300 mm, which detect 1.5 and about 0.5 of them.
struct TwoSheets {
  std::unique_ptr<Analyzer> analyzer;
  double const means[2] = {1.5, 0.5 * 0.985};

  TwoSheets(Backend backend, DaqResponse const& response) {
    Bench bench;
    bench.surfaces.insert(bench.surfaces.end(),
                          {{"first", SimpleSurface{0.015}}, {"second", SimpleSurface{0.005}}});
    bench.add({sheet(), "world", "world", "first"})
        .add({sheet(), "world", "world", "second"}, {{0, 0, -0.01}});
    analyzer = Analyzer::create(backend, bench, response);
  }

  void simulate(std::uint64_t events, std::uint64_t seed = 0) const {
    analyzer->simulate_hypothesis(FlashEvents{beam({1, 2, 300}, {0, 0, -1}), 100, events}, {.seed = seed});
  }
};

void expect_close(Estimate estimate, double expected) {
  EXPECT_NEAR(estimate.value, expected, sigmas * estimate.error + 3e-3);
  EXPECT_LT(estimate.error, 0.1);
}

TEST_P(Likelihoods, HaveTheNoHitTermTheFirstTimeAndTheCharge) {
  TwoSheets const sheets(GetParam(), {2, {}, 1, 0.4});
  sheets.simulate(5000);
  for (Variation const variation : {Variation{}, Variation{-3, 2}}) {
    double const mean = variation.yield * sheets.means[0];
    double const dark = variation.yield * sheets.means[1];
    expect_close(sheets.analyzer->likelihood({}, {variation}, true)[0], mean + dark);

    double const delay = 0.5 - arrival - variation.time;
    double const rate = mean * std::exp(-square(delay / 2) / 2) / (2 * std::sqrt(2 * pi));
    double const before = mean * gaussian(0, 2)(delay);
    Observation const observed{{0, 0, 0, 0, 0.5F, 2.2F, 0}};
    expect_close(sheets.analyzer->likelihood(observed, {variation}, false)[0],
                 dark + before - std::log(rate));

    double charge_density = 0;
    for (int later = 0; later < 30; ++later) {
      double const variance = 0.16 * (later + 1);
      charge_density += std::pow(mean - before, later) / std::tgamma(later + 1) *
                        std::exp(-square(1.2 - later) / (2 * variance)) / std::sqrt(2 * pi * variance);
    }
    expect_close(sheets.analyzer->likelihood(observed, {variation}, true)[0],
                 dark + mean - std::log(rate * charge_density));
  }
}

TEST_P(Likelihoods, UseATabulatedResponseAndSurviveAnImpossibleHit) {
  TwoSheets const sheets(GetParam(), {0, Spectrum{{0, 1}, {10, 0}}});
  sheets.simulate(5000);
  double const delay = 4 - arrival;
  expect_close(sheets.analyzer->likelihood({{0, 1, 0, 0, 4, 1, 0}}, {{}}, false)[0],
               sheets.means[0] + sheets.means[1] * (1 - square(1 - delay / 10)) -
                   std::log(sheets.means[1] * (10 - delay) / 50));
  EXPECT_THAT(sheets.analyzer->likelihood({{0, 1, 0, 0, -1000, 1, 0}}, {{}}, true)[0].value,
              testing::AllOf(testing::Gt(10), testing::Lt(30)));
  EXPECT_REFUSED(sheets.analyzer->likelihood({{0, 2, 0, 0, 4, 1, 0}}, {{}}, true), "there are 2 channels");
}

TEST_P(Likelihoods, NoYieldLetsADarkHypothesisExplainAHit) {
  TwoSheets const sheets(GetParam(), {2, {}, 1, 0.4});
  sheets.analyzer->simulate_hypothesis(FlashEvents{beam({1, 2, 300}, {0, 0, 1}), 100, 100}, {});
  auto const estimates = sheets.analyzer->likelihood({{0, 0, 0, 0, 1, 30, 0}}, {{0, 1}, {0, 1e6}}, true);
  EXPECT_GT(estimates[0].value, 20);
  EXPECT_NEAR(estimates[1].value, estimates[0].value, 1e-6);
}

TEST_P(Likelihoods, KnowTheirMonteCarloUncertainty) {
  TwoSheets const sheets(GetParam(), {2, {}, 1, 0.4});
  std::vector<Estimate> estimates;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    sheets.simulate(40, seed);
    estimates.push_back(sheets.analyzer->likelihood({{0, 0, 0, 0, -1, 4.1F, 0}}, {{}}, true)[0]);
  }
  EXPECT_NEAR(Mean(values_of(estimates, &Estimate::value)).deviation /
                  Mean(values_of(estimates, &Estimate::error)).value,
              1, sigmas / 20);
}

TEST_P(Likelihoods, MapsHoldSolidAnglesAndArrivalTimes) {
  Bench bench;
  bench.add({sheet(100), "world", "world", "sensor"})
      .add({sheet(100), "world", "world", "black"}, {{0, 0, 1000}});
  MapRequest const request{flash(), {{-1, -1, 0}, {1, 1, 300}}, {1, 1, 3}, 100000, 1, 50};
  std::vector<MapPart> parts;
  Analyzer::create(GetParam(), bench)->map(request, 0, [&](MapPart const& part) { parts.push_back(part); });
  ASSERT_EQ(parts.size(), 1);
  for (int voxel = 0; voxel < 3; ++voxel) {
    double const height = 50 + 100 * voxel;
    EXPECT_TRUE(is_share(parts[0].hits[2 * voxel], 100000, std::asin(1e4 / (1e4 + square(height))) / pi));
    EXPECT_EQ(parts[0].hits[2 * voxel + 1], 0);
    // Within the sheet's inscribed circle, the share that arrives by a time is that of a cone.
    auto const bins = static_cast<int>(std::hypot(height, 100) / speed_of_light * 50);
    std::size_t early = 0;
    for (int bin = 0; bin < bins; ++bin) early += parts[0].counts[100 * voxel + bin];
    EXPECT_TRUE(is_share(early, 100000, (1 - height / (bins / 50.0 * speed_of_light)) / 2));
  }
}

TEST_P(Likelihoods, AWholeMapIsItsPartsEndToEnd) {
  Bench bench;
  bench.add({sheet(100), "world", "world", "sensor"});
  // So many bins make parts of two voxels.
  MapRequest request{flash(), {{-1, -1, 0}, {1, 1, 300}}, {1, 1, 4}, 1000, 2, 6 << 20};
  request.first_voxel = 1;
  auto const analyzer = Analyzer::create(GetParam(), bench);
  MapPart const whole = analyzer->map(request, 0);
  ASSERT_EQ(whole.voxels, 3);
  ASSERT_EQ(whole.counts.size(), 3 * request.time_bins);
  std::vector<std::uint64_t> firsts;
  analyzer->map(request, 0, [&](MapPart const& part) {
    firsts.push_back(part.first_voxel);
    std::size_t const skipped = part.first_voxel - whole.first_voxel;
    EXPECT_GT(part.hits.back(), 0);
    EXPECT_TRUE(std::equal(part.hits.begin(), part.hits.end(), &whole.hits[skipped]));
    EXPECT_TRUE(
        std::equal(part.counts.begin(), part.counts.end(), &whole.counts[skipped * request.time_bins]));
  });
  EXPECT_EQ(firsts, (std::vector<std::uint64_t>{1, 3}));
}

}  // namespace
}  // namespace kodet::test
