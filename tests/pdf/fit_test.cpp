#include <random>

#include <kodet/pdf/source_fit.hpp>

#include "../support/optics.hpp"

namespace kodet::test {
namespace {

TEST(NoisyMinimizer, FindsANarrowValleyFromFarAwayAndItsCovariance) {
  std::mt19937 random(1);
  std::vector<double> errors, variances;
  for (int trial = 0; trial < 50; ++trial) {
    auto const valley = [&](std::vector<double> const& x, ProbeEffort effort) {
      double const noise = effort.full ? 2 : 5;
      double const value = (square((x[0] + x[1] - 7) / 0.1) + square((x[0] - x[1] - 1) / 2)) / 2;
      return Probe{{value + std::normal_distribution<double>(0, noise)(random), noise}, {x[0] + x[1]}};
    };
    Minimum const minimum = minimize_noisy(valley, {30, -20}, {1, 1}, 50);
    ASSERT_TRUE(minimum.converged);
    EXPECT_NEAR(minimum.values[2], 7, 0.1);
    EXPECT_NEAR(std::sqrt(minimum.covariance[8]), 0.1, 0.02);
    errors.push_back(minimum.values[0] - 4);
    variances.push_back(minimum.covariance[0]);
  }
  EXPECT_TRUE(has_mean(errors, 0));
  EXPECT_LT(Mean(errors).deviation, 0.3);
  EXPECT_NEAR(Mean(variances).value, 1, 0.1);
}

TEST(NoisyMinimizer, SaysWhenThereIsNoMinimum) {
  EXPECT_FALSE(minimize_noisy([](std::vector<double> const& x, ProbeEffort) { return Probe{{x[0], 0.1}}; },
                              {0}, {1}, 5)
                   .converged);
  EXPECT_FALSE(
      minimize_noisy([](std::vector<double> const&, ProbeEffort) { return Probe{{NAN, 0}}; }, {0}, {1}, 5)
          .converged);
}

KODET_BACKEND_SUITE(Fits);

DaqResponse const response{0.5, {}, 1, 0.3};

/// A 4 m cube of water, lined with 96 tiles.
Bench tiled_cube() {
  Bench bench({.name = "",
               .refractive_index = {{300, 1.36}, {700, 1.33}},
               .absorption_length = 2e4,
               .scattering_length = 2e4});
  bench.solids = {{"tile", {{sheet(480), "world", "world", "sensor"}}}};
  bench.placements = {{"tile", {}, true}};
  for (Vec3d const axis : Matrix3().rows) {
    for (int tile = 0; tile < 32; ++tile) {
      Transform const wall{{}, rotation_from_z_to(axis)};
      int const row = tile / 4 % 4;
      bench.placements[0].transforms.push_back(
          {wall({1000.0 * (tile % 4) - 1500, 1000.0 * row - 1500, tile < 16 ? 2000.0 : -2000.0}),
           wall.rotation});
    }
  }
  return bench;
}

Observation observe(Backend backend, Source const& source, std::uint64_t photons, std::uint64_t seed) {
  SimulationOptions options;
  options.transport.seed = seed;
  return Simulator(backend, tiled_cube(), response).run(events_from(source, photons, 1), options).readouts;
}

double error_of(SourceFit const& fit, std::size_t index) {
  return std::sqrt(fit.covariance[index * (fit.values.size() + 1)]);
}

TEST_P(Fits, FindFlashesWithoutBiasAndWithHonestErrors) {
  Flash source{{}, 0, 350, 500};
  SourceFitter fitter(GetParam(), tiled_cube(), response, source, 150);
  std::mt19937 random(2);
  std::uniform_real_distribution<double> place(-1200, 1200);
  std::vector<double> pulls, outward;
  for (std::uint64_t event = 0; event < 40; ++event) {
    source.position = {place(random), place(random), place(random)};
    source.time = static_cast<float>(place(random));
    SourceFit const fit = fitter.fit(observe(GetParam(), source, 150, event));
    ASSERT_EQ(fit.status, FitStatus::converged) << event;
    for (int i = 0; i < 4; ++i)
      pulls.push_back((fit.values[i] - (i < 3 ? source.position[i] : source.time)) / error_of(fit, i));
    outward.push_back(dot(Vec3d{fit.values[0], fit.values[1], fit.values[2]} - source.position,
                          normalized(source.position)));
  }
  EXPECT_TRUE(has_mean(pulls, 0));
  EXPECT_THAT(Mean(pulls).deviation, testing::AllOf(testing::Gt(0.75), testing::Lt(1.3)));
  EXPECT_TRUE(has_mean(outward, 0));
  // Each of some 135 hits measures a distance to about 150 mm.
  EXPECT_LT(Mean(outward).deviation, 40);
}

TEST_P(Fits, FindATracksDirectionAndYield) {
  Track track{.length = 500, .cherenkov = {350, 500}};
  SourceFitOptions options;
  options.free_direction = options.free_yield = true;
  SourceFitter fitter(GetParam(), tiled_cube(), response, track, 200, options);
  ASSERT_THAT(fitter.names(), testing::ElementsAre("x", "y", "z", "t", "dx", "dy", "dz", "yield"));
  track.position = {-700, 300, -500};
  track.time = 40;
  track.direction = {0.6F, -0.48F, 0.64F};
  std::array const truth{-700.0, 300.0, -500.0, 40.0, 0.6, -0.48, 0.64, 2.0};
  std::array const useful{100.0, 100.0, 100.0, 0.5, 0.05, 0.05, 0.05, 0.2};
  // With so little light, the noise of a few stray hits can pass for a curvature.
  for (std::uint64_t event = 1; event <= 8; ++event) {
    SCOPED_TRACE(event);
    SourceFit const fit = fitter.fit(observe(GetParam(), track, 400, event));
    ASSERT_EQ(fit.status, FitStatus::converged);
    for (std::size_t i = 0; i < truth.size(); ++i) {
      EXPECT_NEAR(fit.values[i], truth[i], sigmas * error_of(fit, i)) << i;
      EXPECT_LT(error_of(fit, i), useful[i]) << i;
    }
  }
}

TEST_P(Fits, TellWhichWayARingWasDrawn) {
  // All hits of a centred ring come at one time, which a source behind the wall would explain too.
  Track const track{.position = {400, 0, 0}, .direction = {1, 0, 0}, .length = 500, .cherenkov = {350, 500}};
  SourceFitOptions options;
  options.free_direction = options.free_yield = true;
  SourceFit const fit = SourceFitter(GetParam(), tiled_cube(), response, track, 300, options)
                            .fit(observe(GetParam(), track, 300, 1));
  EXPECT_GT(fit.values[4], 0.98);
  EXPECT_NEAR(fit.values[0], 400, 300);
}

TEST_P(Fits, MarkEventsThatCannotBeFitted) {
  SourceFitter fitter(GetParam(), tiled_cube(), response, flash(), 150);
  EXPECT_EQ(fitter.fit({}).status, FitStatus::no_hits);
  SourceFit const fit = fitter.fit({{0, 3, 0, 0, 10, 1, 1}, {0, 50, 0, 0, 11, 1, 1}});
  EXPECT_EQ(fit.status, FitStatus::not_converged);
  EXPECT_TRUE(std::isnan(fit.covariance[0]));
}

}  // namespace
}  // namespace kodet::test
