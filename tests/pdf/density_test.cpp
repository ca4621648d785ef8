#include <numeric>

#include <kodet/pdf/analyzer.hpp>

#include "../support/optics.hpp"

namespace kodet::test {
namespace {

KODET_BACKEND_SUITE(Densities);

constexpr std::uint32_t channels = 200;
constexpr double time_sigma = 2;
constexpr double charge_sigma = 0.25;

/// One photon for each channel and event, detected half of the time at t = 0: the readouts are then known
/// Gaussians, and each channel is an independent trial of an estimator.
struct KnownReadouts {
  std::unique_ptr<Analyzer> analyzer;
  std::vector<Vec3f> positions, directions;
  std::vector<float> wavelengths;
  std::vector<std::uint32_t> events;

  KnownReadouts(Backend backend, std::uint32_t count) {
    Bench bench;
    bench.surfaces.push_back({"half", SimpleSurface{0.5, 0.5}});
    bench.solids = {{"tile", {{sheet(1), "world", "world", "half"}}}};
    bench.placements = {{"tile", {}, true}};
    for (std::uint32_t i = 0; i < channels; ++i) bench.placements[0].transforms.push_back({{3.0 * i, 0, 0}});
    analyzer = Analyzer::create(backend, bench, {time_sigma, {}, 1, charge_sigma});
    for (std::uint32_t i = 0; i < count * channels; ++i) {
      positions.emplace_back(3.0F * static_cast<float>(i % channels), 0.5F, 1e-3F);
      events.push_back(i / channels);
    }
    directions.assign(events.size(), {0, 0, -1});
    wavelengths.assign(events.size(), 400);
  }

  PhotonArrays light() const { return {positions, {}, directions, wavelengths, {}, {}, {}, events}; }
};

double normal_density(double x, double mean, double sigma) {
  return std::exp(-square((x - mean) / sigma) / 2) / (sigma * std::sqrt(2 * pi));
}

Observation everywhere(float time, float charge) {
  Observation observed;
  for (std::uint32_t i = 0; i < channels; ++i)
    observed.push_back({0, static_cast<std::int32_t>(i), 0, 0, time, charge, 1});
  return observed;
}

/// Also that the stated errors describe the scatter between channels.
void expect_unbiased(std::vector<Estimate> const& estimates, double expected) {
  auto const values = values_of(estimates, &Estimate::value);
  EXPECT_TRUE(has_mean(values, expected));
  EXPECT_NEAR(Mean(values).deviation / Mean(values_of(estimates, &Estimate::error)).value, 1, 0.3);
}

Window const wide{{-20, 20}, {-1, 3}};

TEST_P(Densities, HistogramsCountEveryCopyAndKeepFractionsOfACharge) {
  KnownReadouts const known(GetParam(), 100);
  Histograms const result =
      known.analyzer->histograms(known.light(), {{{-2, 4}, {0.5F, 1.5F}}, 3, 4}, {.daq_copies = 50});
  EXPECT_EQ(result.occupancy.trials, 5000);
  std::size_t const hits =
      std::accumulate(result.occupancy.hits.begin(), result.occupancy.hits.end(), std::size_t{0});
  EXPECT_EQ(hits % 50, 0);
  EXPECT_TRUE(is_share(hits / 50, 100 * channels, 0.5));
  for (int bin = 0; bin < 12; ++bin) {
    std::size_t count = 0;
    for (std::uint32_t channel = 0; channel < channels; ++channel) count += result.counts[channel * 12 + bin];
    int const t = 2 * (bin / 4) - 2;
    double const q = 0.5 + 0.25 * (bin % 4);
    EXPECT_TRUE(is_share(count, hits,
                         (gaussian(0, time_sigma)(t + 2) - gaussian(0, time_sigma)(t)) *
                             (gaussian(1, charge_sigma)(q + 0.25) - gaussian(1, charge_sigma)(q))));
  }
  auto const density = result.density(7);
  EXPECT_NEAR(std::accumulate(density.begin(), density.end(), 0.0) * 2 * 0.25, 1, 1e-9);
}

TEST_P(Densities, HitProbabilitiesCountHitsOutsideTheWindowToo) {
  KnownReadouts const known(GetParam(), 100);
  Occupancy const occupancy =
      known.analyzer->histograms(known.light(), {{{2, 4}}}, {.daq_copies = 5}).occupancy;
  std::vector<double> probabilities(channels);
  for (std::uint32_t i = 0; i < channels; ++i) probabilities[i] = occupancy.hit_probability(i);
  EXPECT_TRUE(has_mean(probabilities, 0.5));
  // Copies of one event are no new trials of its photons, so the spread is that of 100 events.
  EXPECT_NEAR(Mean(probabilities).deviation, 0.05, 0.012);
}

TEST_P(Densities, NeighbourEstimatesHaveNoBias) {
  KnownReadouts const known(GetParam(), 2000);
  double const in_time = normal_density(2, 0, time_sigma);
  // With 5 neighbours, counting the last one would be 25% too high.
  for (float const width : {1e-4F, 0.04F, 0.5F}) {
    expect_unbiased(
        known.analyzer->neighbours(known.light(), everywhere(2, 0), {{wide.time}, width, 1, 5}, {})
            .densities(),
        in_time);
    expect_unbiased(
        known.analyzer->neighbours(known.light(), everywhere(2, 1.25F), {wide, width, width / 8, 8}, {})
            .densities(),
        in_time * normal_density(1.25, 1, charge_sigma));
  }
  // At a window's edge half of the bin is cut off, and so is half of the distribution.
  expect_unbiased(
      known.analyzer->neighbours(known.light(), everywhere(0, 0), {{{0, 20}}, 0.01F, 1, 20}, {}).densities(),
      2 * normal_density(0, 0, time_sigma));
}

TEST_P(Densities, ThereMayBeThousandsOfNeighbours) {
  KnownReadouts const known(GetParam(), 100);
  Observation observed = everywhere(2, 0);
  observed.resize(3);
  for (Estimate const estimate :
       known.analyzer->neighbours(known.light(), observed, {{wide.time}, 1e-4F, 1, 1500}, {.daq_copies = 200})
           .densities()) {
    EXPECT_NEAR(estimate.value / normal_density(2, 0, time_sigma), 1, sigmas / std::sqrt(1500));
  }
}

TEST_P(Densities, KernelEstimatesAreTheTrueDensitySmoothedByTheBandwidth) {
  KnownReadouts const known(GetParam(), 1000);
  for (Window const& window : {Window{wide.time}, wide}) {
    Moments const moments = known.analyzer->moments(known.light(), window, {});
    double const factor = window.has_charge() ? std::pow(500, -1.0 / 6) : std::pow(4.0 / 3 / 500, 0.2);
    EXPECT_NEAR(Mean(values_of(moments.bandwidths(), &Bandwidth::time)).value / (factor * time_sigma), 1,
                0.01);
    double const stretch = std::hypot(1, factor);
    expect_unbiased(known.analyzer->kernel_sums(known.light(), everywhere(1, 1.1F), moments, {}).densities(),
                    normal_density(1, 0, stretch * time_sigma) *
                        (window.has_charge() ? normal_density(1.1, 1, stretch * charge_sigma) : 1));
  }
}

TEST_P(Densities, KernelEstimatesSumToOneInANarrowWindow) {
  KnownReadouts const known(GetParam(), 30);
  Moments const moments = known.analyzer->moments(known.light(), {{0, 3}, {0.9F, 1.3F}}, {.daq_copies = 2});
  double sum = 0;
  for (int i = 0; i < 12; ++i) {
    for (int j = 0; j < 12; ++j) {
      Observation const point{
          {0, 4, 0, 0, (static_cast<float>(i) + 0.5F) / 4, 0.9F + (static_cast<float>(j) + 0.5F) / 30, 1}};
      sum +=
          known.analyzer->kernel_sums(known.light(), point, moments, {.daq_copies = 2}).densities()[0].value /
          120;
    }
  }
  EXPECT_NEAR(sum, 1, 0.01);
}

TEST_P(Densities, AccumulatorsMergeExactly) {
  auto const analyzer = Analyzer::create(GetParam(), busy_detector(), {1.5, {}, 1, 0.3});
  auto const events = [](std::uint64_t first, std::uint64_t count) {
    return FlashEvents{flash({100, 0, 0}, 380), 200, count, first};
  };
  auto const whole_and_merged = [&](auto const& fill) {
    auto merged = fill(events(25, 35));
    merged.merge(fill(events(0, 25)));
    auto whole = fill(events(0, 60));
    EXPECT_EQ(whole.occupancy, merged.occupancy);
    return std::pair(whole, merged);
  };
  RunOptions const options{.daq_copies = 4};
  Window const window{{0, 40}, {0, 4}};
  Observation observed = everywhere(6, 1);
  observed.resize(40);

  auto const histograms = whole_and_merged(
      [&](Light const& light) { return analyzer->histograms(light, {window, 20, 4}, options); });
  EXPECT_EQ(histograms.first.counts, histograms.second.counts);
  auto const neighbours = whole_and_merged([&](Light const& light) {
    return analyzer->neighbours(light, observed, {window, 2, 0.5F, 12}, options);
  });
  EXPECT_EQ(neighbours.first.in_bin, neighbours.second.in_bin);
  EXPECT_EQ(neighbours.first.distances, neighbours.second.distances);
  auto const moments =
      whole_and_merged([&](Light const& light) { return analyzer->moments(light, window, options); });
  EXPECT_EQ(moments.first.sums, moments.second.sums);
  auto const kernels = whole_and_merged(
      [&](Light const& light) { return analyzer->kernel_sums(light, observed, moments.first, options); });
  EXPECT_EQ(kernels.first.sums, kernels.second.sums);
  EXPECT_GT(kernels.first.densities()[0].value, 0);

  EXPECT_REFUSED(
      Histograms(histograms.first).merge(analyzer->histograms(events(0, 1), {window, 10, 8}, options)),
      "different settings");
}

}  // namespace
}  // namespace kodet::test
