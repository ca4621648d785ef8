#include <kodet/tomo/center.hpp>

#include "phantom.hpp"

namespace kodet::tomo::test {
namespace {

using testing::HasSubstr;

CenterEstimate estimate(Geometry geometry, double radius) {
  auto sinogram = sinogram_of(phantom(radius), geometry);
  auto const grain = noise(sinogram.size());
  for (std::size_t i = 0; i < sinogram.size(); ++i) sinogram[i] += 0.005F * grain[i];
  // A dead column is its own mirror image.
  for (std::size_t i = 10; i < sinogram.size(); i += geometry.columns) sinogram[i] = 10;
  geometry.center = 0;
  return find_center(geometry, sinogram);
}

void expect_found(Geometry const& geometry, double radius, double tolerance) {
  CenterEstimate const found = estimate(geometry, radius);
  EXPECT_NEAR(found.center, geometry.center, tolerance);
  EXPECT_EQ(found.doubt, "") << geometry.center;
}

TEST(Center, IsFoundAnywhereInHalfAndFullTurns) {
  for (auto const& angles : {even_angles(300), even_angles(301, -180.6, 16000), even_angles(301, 360),
                             even_angles(300, 200, 300)}) {
    for (double const center : {149.5, 171.2, 70.8, 238.0}) expect_found({angles, 300, center}, 60, 0.25);
  }
}

TEST(Center, IsFoundWhereTheDetectorCutsTheSample) {
  expect_found({even_angles(600, 360), 300, 20.3}, 250, 0.25);
  expect_found({even_angles(600, 360), 300, 281.6}, 250, 0.25);
  expect_found({even_angles(600), 300, 120.4}, 250, 0.5);
}

TEST(Center, AllowsForAxisShifts) {
  Geometry geometry = {even_angles(300), 200, 90.3};
  for (int i = 0; i < 300; ++i) geometry.shifts.push_back(i / 40.0);
  expect_found(geometry, 70, 0.25);
}

TEST(Center, SaysWhenItIsUnsure) {
  Geometry const geometry = half_turn(100, 200);
  EXPECT_EQ(find_center(geometry, std::vector<float>(100 * 200)).center, 99.5);
  EXPECT_THAT(find_center(geometry, std::vector<float>(100 * 200)).doubt, HasSubstr("match nowhere"));
  EXPECT_NE(find_center(geometry, noise(100 * 200)).doubt, "");
  EXPECT_THAT(estimate({even_angles(160, 160), 200, 90}, 70).doubt, HasSubstr("21 degrees short"));
  EXPECT_THAT(estimate({even_angles(90, 90), 200, 90}, 70).doubt, HasSubstr("near to opposite"));
  EXPECT_THAT(estimate(half_turn(90, 12), 5).doubt, HasSubstr("too narrow"));

  std::vector<float> grating = noise(100 * 200);
  for (std::size_t i = 0; i < grating.size(); ++i)
    grating[i] = 0.1F * grating[i] + std::cos(2 * pi * (i % 200) / 40);
  EXPECT_THAT(find_center(geometry, grating).doubt, HasSubstr("nearly as well"));
}

TEST(Center, RefusesValuesThatAreNotFinite) {
  std::vector<float> sinogram = noise(100 * 200);
  sinogram[99 * 200 + 7] = std::nanf("");
  EXPECT_REFUSED(find_center(half_turn(100, 200), sinogram),
                 "projection 99 holds a value that is not finite");
}

}  // namespace
}  // namespace kodet::tomo::test
