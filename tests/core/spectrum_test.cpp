#include <kodet/core/distribution.hpp>

#include "../support/testing.hpp"

namespace kodet {
namespace {

TEST(Spectrum, IsLinearInsideAndConstantOutsideInEitherOrder) {
  for (Spectrum const& spectrum : {Spectrum{{300, 1}, {400, 3}}, Spectrum{{400, 3}, {300, 1}}}) {
    EXPECT_EQ(spectrum(200), 1);
    EXPECT_EQ(spectrum(325), 1.5);
    EXPECT_EQ(spectrum(900), 3);
  }
}

TEST(Spectrum, TakesTwoPointsAtOnePlaceAsAStep) {
  Spectrum const step{{300, 0}, {400, 0}, {400, 1}, {500, 1}};
  EXPECT_EQ(step(399.999), 0);
  EXPECT_EQ(step(400.001), 1);
}

TEST(Distribution, GivesExactQuantilesAndSkipsGaps) {
  std::vector<DistributionPoint> points;
  Distribution const ramp = append_distribution({{0, 0}, {2, 5}}, points);
  Distribution const peaks = append_distribution({{0, 1}, {1, 0}, {9, 0}, {10, 1}}, points);
  for (float const u : {1e-9F, 0.01F, 0.49F, 0.9999999F})
    EXPECT_NEAR(ramp.sample(points.data(), u), 2 * std::sqrt(u), 1e-6);
  EXPECT_NEAR(peaks.sample(points.data(), 0.375F), 0.5, 1e-6);
  EXPECT_NEAR(peaks.sample(points.data(), 0.625F), 9.5, 1e-6);
}

TEST(Distribution, NeedsAnArea) {
  EXPECT_REFUSED(validate_density(1), "two points");
  EXPECT_REFUSED(validate_density({{0, 0}, {1, 0}}), "0 everywhere");
  EXPECT_REFUSED(validate_density({{0, -1}, {1, 2}}), "negative");
}

}  // namespace
}  // namespace kodet
