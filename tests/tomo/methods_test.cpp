#include <algorithm>

#include <kodet/tomo/angles.hpp>

#include "phantom.hpp"

namespace kodet::tomo::test {
namespace {

KODET_BACKEND_SUITE(Methods);

constexpr Algorithm fast = {Method::fast};

double phantom_error(Backend backend, Geometry const& geometry, double radius,
                     Algorithm const& algorithm = {}) {
  auto const discs = phantom(radius);
  return error_from(discs, reconstruct(backend, geometry, sinogram_of(discs, geometry), algorithm), radius);
}

TEST_P(Methods, ExactIsTheConvolutionAndBackprojectionOfItsDefinition) {
  Geometry const geometry = {even_angles(21), 27, 11.3};
  auto const sinograms = noise(3 * 21 * 27);
  constexpr int length = 64;
  constexpr int left = (length - 27) / 2;
  std::vector<float> filtered(sinograms.size());
  for (std::size_t i = 0; i < filtered.size(); ++i) {
    int const column = i % 27;
    for (int j = 0; j < length; ++j) {
      int const apart = std::abs(j - left - column);
      int const k = std::min(apart, length - apart);
      double const tap = k == 0 ? 0.25 : k % 2 == 1 ? -1 / square(pi * k) : 0;
      filtered[i] += pi / 21 * tap * sinograms[i - column + clamp(j - left, 0, 26)];
    }
  }
  EXPECT_LT(
      difference(reconstruct(GetParam(), geometry, sinograms), plain_backprojection(geometry, filtered)),
      1e-5);
}

TEST_P(Methods, RecoverAPhantomFromAnyTurn) {
  for (Algorithm const& algorithm : {Algorithm{}, fast}) {
    for (auto const& angles : {even_angles(200), even_angles(401, 360), even_angles(200, -180, 180),
                               even_angles(200, 180, 16000), even_angles(300, 270)}) {
      EXPECT_LT(phantom_error(GetParam(), {angles, 140, 61.7}, 58, algorithm), 0.02);
    }
  }
}

TEST_P(Methods, Take16385AnglesAndWidthsOf545And2048) {
  for (Algorithm const& algorithm : {Algorithm{}, fast}) {
    EXPECT_LT(phantom_error(GetParam(), half_turn(16385, 100), 48, algorithm), 0.02);
    EXPECT_LT(phantom_error(GetParam(), half_turn(400, 545), 270, algorithm), 0.02);
    // One disc about the axis looks the same from every side, so that a few angles give its inside.
    Geometry geometry = half_turn(16, 2048);
    geometry.region = Region{300, 1000, 1500, 40};
    auto const strip =
        reconstruct(GetParam(), geometry, sinogram_of({{0, 0, 1020, 1e-3}}, geometry), algorithm);
    EXPECT_LT(difference(strip, std::vector<float>(1500 * 40, 1e-3)), 0.01);
  }
}

TEST_P(Methods, WeighUnevenAnglesByTheirSpacing) {
  Geometry geometry = {even_angles(300, 60), 128, 63.5};
  for (double const angle : even_angles(120, 120, 60)) geometry.angles.push_back(angle);
  std::shuffle(geometry.angles.begin(), geometry.angles.end(), std::mt19937(1));
  EXPECT_LT(phantom_error(GetParam(), geometry, 60), 0.02);
}

TEST_P(Methods, FollowAxisShifts) {
  Geometry geometry = half_turn(200, 140);
  for (float const value : noise(200)) geometry.shifts.push_back(2 * value);
  EXPECT_LT(phantom_error(GetParam(), geometry, 58), 0.02);
  EXPECT_LT(phantom_error(GetParam(), geometry, 58, fast), 0.02);
}

TEST_P(Methods, DoubleTheFieldOfViewInHalfAcquisition) {
  for (double const center : {12.3, 77.0}) {
    Geometry const geometry = {
        .angles = even_angles(480, 360), .columns = 90, .center = center, .half_acquisition = true};
    EXPECT_NEAR(slice_size(geometry), 155, 1);
    EXPECT_LT(phantom_error(GetParam(), geometry, 74), 0.02);
    EXPECT_LT(phantom_error(GetParam(), geometry, 74, fast), 0.02);
  }
}

TEST_P(Methods, ARegionIsPartOfTheWholeSlice) {
  for (Method const method : {Method::exact, Method::fast, Method::sirt, Method::cgls}) {
    Geometry geometry = half_turn(60, 70);
    auto const sinogram = sinogram_of(phantom(30), geometry);
    Algorithm const algorithm = {.method = method, .iterations = 3};
    auto const whole = reconstruct(GetParam(), geometry, sinogram, algorithm);
    std::vector<float> part;
    for (int y = 11; y < 31; ++y) part.insert(part.end(), &whole[y * 70 + 17], &whole[y * 70 + 67]);
    geometry.region = Region{17, 11, 50, 20};
    EXPECT_LT(difference(reconstruct(GetParam(), geometry, sinogram, algorithm), part), 2e-5)
        << to_string(method);
  }
}

TEST_P(Methods, ASliceDoesNotDependOnTheOthers) {
  Geometry const geometry = half_turn(45, 40);
  std::vector<float> sinograms;
  for (int i = 0; i < 35; ++i) {
    auto const one = sinogram_of(phantom(19 - 0.3 * i), geometry);
    sinograms.insert(sinograms.end(), one.begin(), one.end());
  }
  for (Method const method : {Method::exact, Method::fast, Method::sirt, Method::cgls}) {
    Algorithm const algorithm = {.method = method, .iterations = 3};
    auto const all = reconstruct(GetParam(), geometry, sinograms, algorithm);
    for (int const i : {0, 13, 34}) {
      auto const alone =
          reconstruct(GetParam(), geometry, std::span(sinograms).subspan(i * 45 * 40, 45 * 40), algorithm);
      EXPECT_LT(difference(std::span(all).subspan(i * 1600, 1600), alone), 2e-5) << to_string(method);
    }
  }
}

TEST_P(Methods, FastIsCloseToExactOverTheWholeSlice) {
  for (int const size : {33, 64, 255, 512}) {
    Geometry const geometry = {even_angles(size), size, 0.48 * size};
    auto const sinogram = sinogram_of(phantom(0.47 * size), geometry);
    double const apart = difference(reconstruct(GetParam(), geometry, sinogram, fast),
                                    reconstruct(GetParam(), geometry, sinogram));
    EXPECT_LT(apart, 1.5e-2) << size;
  }
}

TEST_P(Methods, IterationsConvergeOnAPhantom) {
  Geometry const geometry = {even_angles(97), 64, 32.2};
  // On so small a slice, CGLS soon goes on to fit the steps that square pixels make of round edges.
  for (auto const& [method, few, enough] : {std::tuple{Method::sirt, 10, 200}, {Method::cgls, 2, 8}}) {
    EXPECT_GT(phantom_error(GetParam(), geometry, 29, {.method = method, .iterations = few}), 0.08);
    EXPECT_LT(phantom_error(GetParam(), geometry, 29, {.method = method, .iterations = enough}), 0.05)
        << to_string(method);
    std::vector<float> const nothing(97 * 64);
    EXPECT_THAT(reconstruct(GetParam(), geometry, nothing, {.method = method, .iterations = 2}),
                testing::Each(0));
  }
}

TEST_P(Methods, CglsSolvesAConsistentSystem) {
  Geometry const geometry = {even_angles(61), 12, 5.3};
  auto const image = noise(144);
  auto const sinogram = project(GetParam(), geometry, image);
  EXPECT_LT(
      difference(reconstruct(GetParam(), geometry, sinogram, {.method = Method::cgls, .iterations = 600}),
                 image),
      1e-3);
}

TEST_P(Methods, SmootherFiltersKeepTheDensityAndPassLessNoise) {
  Geometry const geometry = half_turn(150, 100);
  auto const grain = noise(150 * 100);
  double previous = infinity;
  for (char const* name : {"ramp", "shepp-logan", "hamming", "hann", "parzen"}) {
    Algorithm const algorithm = {.filter = filter_named(name)};
    EXPECT_LT(phantom_error(GetParam(), geometry, 47, algorithm), 0.02) << name;
    double power = 0;
    for (float const value : reconstruct(GetParam(), geometry, grain, algorithm)) power += square(value);
    EXPECT_LT(power, previous) << name;
    previous = power;
  }
}

TEST(Filters, HaveTheirTextbookGains) {
  // At a quarter and at three eighths of a cycle per pixel.
  for (auto const& [filter, half, three_quarters] : {std::tuple{Filter::ramp, 1.0, 1.0},
                                                     {Filter::shepp_logan, 0.9003, 0.7842},
                                                     {Filter::hann, 0.5, 0.1464},
                                                     {Filter::hamming, 0.54, 0.2147},
                                                     {Filter::parzen, 0.25, 0.03125}}) {
    auto const response = filter_response(filter, 1024);
    EXPECT_NEAR(response[256] / 0.25, half, 1e-4);
    EXPECT_NEAR(response[1024 - 384] / 0.375, three_quarters, 1e-4);
  }
  EXPECT_REFUSED(filter_named("cosine"), "use ramp, shepp-logan, hann, hamming or parzen");
}

TEST(Angles, EvenOnesWeighTheSameWithARepeatedEndOrJitter) {
  auto jittered = even_angles(181, 181);
  for (std::size_t i = 0; i < jittered.size(); i += 3) jittered[i] += 0.002;
  for (auto const& angles :
       {even_angles(181, 181), even_angles(181, -362, 720), even_angles(181, 90), jittered}) {
    EXPECT_THAT(angle_weights(angles, pi), testing::Each(testing::DoubleEq(pi / 181)));
  }
}

TEST(Angles, NeighboursStandInForADroppedFrameButNotForAWedge) {
  auto angles = even_angles(180);
  angles.erase(angles.begin() + 90);
  EXPECT_NEAR(angle_weights(angles, pi)[89], 1.5 * pi / 180, 1e-12);
  EXPECT_NEAR(angle_weights(angles, pi)[10], pi / 180, 1e-12);
  angles.erase(angles.begin() + 60, angles.begin() + 110);
  EXPECT_THAT(angle_weights(angles, pi), testing::Each(testing::DoubleNear(pi / angles.size(), 1e-12)));
}

}  // namespace
}  // namespace kodet::tomo::test
