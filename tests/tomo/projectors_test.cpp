#include <numeric>

#include "phantom.hpp"

namespace kodet::tomo::test {
namespace {

KODET_BACKEND_SUITE(Projectors);

/// Random angles and shifts, with the sectors' borders among them.
Geometry awkward_geometry(int columns) {
  Geometry geometry = {even_angles(8, 360), columns, 0.37 * (columns - 1)};
  for (float const value : noise(37, 2)) geometry.angles.push_back(5 * value);
  for (float const value : noise(geometry.angles.size(), 3))
    geometry.shifts.push_back(0.02 * columns * value);
  return geometry;
}

void expect_plain_backprojection(Backend backend, Geometry const& geometry, int slices) {
  auto const sinograms = noise(slices * geometry.angles.size() * geometry.columns);
  EXPECT_LT(difference(backproject(backend, geometry, sinograms), plain_backprojection(geometry, sinograms)),
            1e-5)
      << geometry.columns << " columns, " << slices << " slices";
}

TEST_P(Projectors, BackprojectionIsLinearInterpolationForAnyNumberOfSlices) {
  for (int const slices : {1, 2, 5, 8, 11, 41})
    expect_plain_backprojection(GetParam(), awkward_geometry(53), slices);
}

TEST_P(Projectors, BackprojectionTakesAnyWidth) {
  for (int const columns : {1, 2, 3, 47, 48, 49, 100, 200}) {
    expect_plain_backprojection(GetParam(), awkward_geometry(columns), 9);
  }
  expect_plain_backprojection(GetParam(), awkward_geometry(545), 1);
}

TEST_P(Projectors, BackprojectionReachesTheCornersOf2048Columns) {
  Geometry geometry = half_turn(30, 2048);
  for (Region const region : {Region{0, 0, 60, 50}, Region{1990, 1000, 58, 70}, Region{2000, 2001, 48, 47}}) {
    geometry.region = region;
    expect_plain_backprojection(GetParam(), geometry, 9);
  }
}

TEST_P(Projectors, BackprojectionTakes16385Angles) {
  expect_plain_backprojection(GetParam(), half_turn(16385, 12), 9);
}

void expect_adjoint(Backend backend, Geometry const& geometry, int slices) {
  Region const region = output_region(geometry);
  auto const image = noise(static_cast<std::size_t>(slices) * region.width * region.height, 4);
  auto const projected = project(backend, geometry, image);
  // A sinogram that shares much with the projection keeps the two products from being near zero.
  auto sinogram = noise(projected.size(), 5);
  for (std::size_t i = 0; i < sinogram.size(); ++i) sinogram[i] = 5 * sinogram[i] + projected[i];
  auto const backprojected = backproject(backend, geometry, sinogram);
  double const forward = std::inner_product(projected.begin(), projected.end(), sinogram.begin(), 0.0);
  double const backward = std::inner_product(image.begin(), image.end(), backprojected.begin(), 0.0);
  EXPECT_NEAR(forward / backward, 1, 2e-6) << geometry.columns << " columns, " << slices << " slices";
}

TEST_P(Projectors, ProjectionIsTheAdjoint) {
  for (int const slices : {1, 3, 9, 21, 70}) {
    Geometry geometry = awkward_geometry(61);
    if (slices == 3) geometry.region = Region{5, 9, 50, 31};
    expect_adjoint(GetParam(), geometry, slices);
  }
}

// With 7 and 24 columns, a border of zeros is at its narrowest. 500 make several bands of lines.
TEST_P(Projectors, ProjectionTakesAnyWidth) {
  for (int const columns : {1, 2, 7, 24, 500}) expect_adjoint(GetParam(), awkward_geometry(columns), 9);
}

TEST_P(Projectors, ProjectionTakesItsAnglesInSeveralRounds) {
  expect_adjoint(GetParam(), half_turn(GetParam() == Backend::cuda ? 45000 : 2000, 64), 9);
}

TEST_P(Projectors, ProjectionOfAPixelIsItsBackprojectionWeights) {
  Geometry geometry = awkward_geometry(300);
  geometry.region = Region{3, 290, 290, 5};
  std::size_t const rays = geometry.angles.size() * geometry.columns;
  for (int const pixel : {0, 289, 700, 1449}) {
    std::vector<float> image(290 * 5), expected(rays);
    image[pixel] = 1;
    Sampling const sampling(geometry);
    for (std::size_t ray = 0; ray < rays; ++ray) {
      auto const [dx, dy, origin] = sampling.directions[ray / 300];
      int const row = pixel / 290;
      expected[ray] = std::max(1 - std::abs(origin + pixel % 290 * dx + row * dy - ray % 300), 0.0);
    }
    EXPECT_LT(difference(project(GetParam(), geometry, image), expected), 1e-6) << pixel;
  }
}

TEST_P(Projectors, ProjectionGivesChordLengths) {
  Geometry const geometry = half_turn(25, 128);
  std::vector<float> image;
  for (int y = 0; y < 128; ++y) {
    for (int x = 0; x < 128; ++x) image.push_back(clamp(40.5 - std::hypot(x - 73.5, y - 58.5), 0.0, 1.0));
  }
  EXPECT_LT(difference(project(GetParam(), geometry, image), sinogram_of({{10, -5, 40, 1}}, geometry)),
            0.015);
}

// On a GPU these take several chunks, each of several page-locked blocks.
TEST_P(Projectors, HostArraysOfManyLargeImagesGiveEachImageItsOwnResult) {
  constexpr std::size_t count = 67;
  Geometry const geometry = half_turn(3, 601);
  auto const sinograms = noise(count * 3 * 601);
  auto slices = backproject(GetParam(), geometry, sinograms);
  auto const projected = project(GetParam(), geometry, slices);
  auto const image = [](std::span<float const> stack, std::size_t i) {
    return stack.subspan(i * stack.size() / count, stack.size() / count);
  };
  for (std::size_t i = 0; i < count; ++i) {
    EXPECT_LT(difference(image(slices, i), backproject(GetParam(), geometry, image(sinograms, i))), 1e-5)
        << i;
    EXPECT_LT(difference(image(projected, i), project(GetParam(), geometry, image(slices, i))), 1e-6) << i;
  }
  slices.back() = infinity;
  EXPECT_REFUSED(project(GetParam(), geometry, slices), "slices[66, 600, 600] is inf");
  auto spoiled = sinograms;
  spoiled.back() = infinity;
  EXPECT_REFUSED(reconstruct(GetParam(), geometry, spoiled), "sinograms[66, 2, 600] is inf");
}

TEST_P(Projectors, AKeptReconstructorDoesEachOperationAgain) {
  Geometry const geometry = awkward_geometry(30);
  auto const kept = HostReconstructor::create(GetParam(), geometry);
  for (std::size_t const count : {2, 11, 1}) {
    auto const sinograms = noise(count * geometry.angles.size() * 30);
    auto slices = kept->apply(Operation::reconstruct, sinograms);
    EXPECT_EQ(slices, reconstruct(GetParam(), geometry, sinograms));
    EXPECT_EQ(kept->apply(Operation::project, slices), project(GetParam(), geometry, slices));
    kept->apply(Operation::backproject, sinograms, slices);
    EXPECT_EQ(slices, backproject(GetParam(), geometry, sinograms));
    EXPECT_REFUSED(kept->apply(Operation::backproject, sinograms, {}), "sinograms, but room for 0 slices");
  }
}

TEST_P(Projectors, RefuseWhatTheyCannotMake) {
  std::vector<float> const sinogram(40);
  Geometry geometry = half_turn(4, 10);
  EXPECT_REFUSED(backproject(GetParam(), half_turn(3, 10), sinogram), "40 values are not a whole number");
  EXPECT_REFUSED(backproject(GetParam(), half_turn(0, 10), sinogram), "there are 0 angles");
  EXPECT_REFUSED(backproject(GetParam(), half_turn(4, 40000), sinogram), "40000 columns");
  geometry.region = Region{5, 0, 6, 2};
  EXPECT_REFUSED(backproject(GetParam(), geometry, sinogram), "does not lie inside the slice of 10 x 10");
  geometry.half_acquisition = true;
  EXPECT_REFUSED(backproject(GetParam(), geometry, sinogram), "needs angles over a full turn");
  geometry.center = 12;
  EXPECT_REFUSED(backproject(GetParam(), geometry, sinogram), "the centre, 12, lies outside");
  geometry.shifts = {1};
  EXPECT_REFUSED(backproject(GetParam(), geometry, sinogram), "1 axis shifts for 4 projections");
  geometry.angles[2] = std::nan("");
  EXPECT_REFUSED(backproject(GetParam(), geometry, sinogram), "the angle of projection 2 is nan");
}

}  // namespace
}  // namespace kodet::tomo::test
