#include <numeric>

#include "../support/draw.hpp"
#include "../tomo/phantom.hpp"

namespace kodet::tomo::test {
namespace {

using kodet::test::Draw;
using kodet::test::for_each_case;

Geometry random_geometry(Draw& draw) {
  Geometry geometry;
  geometry.columns = static_cast<int>(draw.scale(4, 140));
  geometry.center = draw.real(0.25, 0.75) * (geometry.columns - 1);
  geometry.angles.resize(static_cast<std::size_t>(draw.scale(1, 70)));
  for (double& angle : geometry.angles)
    angle = draw.chance(0.3) ? draw.whole(-8, 8) * pi / 4 : draw.real(-20, 20);
  if (draw.chance()) geometry.shifts.resize(geometry.angles.size());
  for (double& shift : geometry.shifts) shift = draw.real(-0.15, 0.15) * geometry.columns;
  if (draw.chance()) {
    // It holds the middle, which every projection sees.
    int const x = draw.whole(0, geometry.columns / 2 - 1);
    int const y = draw.whole(0, geometry.columns / 2 - 1);
    auto const end = [&] { return draw.whole(geometry.columns / 2 + 1, geometry.columns); };
    geometry.region = Region{x, y, end() - x, end() - y};
  }
  return geometry;
}

/// Positive, so that no sum of them is near 0.
std::vector<float> random_values(Draw& draw, std::size_t count) {
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(draw.real(0.1, 1));
  return values;
}

double inner(std::span<float const> a, std::span<float const> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

KODET_BACKEND_SUITE(AnyGeometry);

TEST_P(AnyGeometry, BackprojectionIsItsDefinitionAndProjectionItsTranspose) {
  for_each_case(100, [&](Draw& draw) {
    Geometry const geometry = random_geometry(draw);
    auto const slices = static_cast<std::size_t>(draw.scale(1, 20));
    auto const sinograms = random_values(draw, slices * geometry.angles.size() * geometry.columns);
    auto const backprojected = backproject(GetParam(), geometry, sinograms);
    ASSERT_LT(difference(backprojected, plain_backprojection(geometry, sinograms)), 1e-5);

    auto const images = random_values(draw, backprojected.size());
    auto const projected = project(GetParam(), geometry, images);
    ASSERT_EQ(projected.size(), sinograms.size());
    ASSERT_NEAR(inner(projected, sinograms) / inner(images, backprojected), 1, 2e-6);
  });
}

TEST_P(AnyGeometry, EveryProjectionOfAnObjectInViewHoldsItsWholeMass) {
  for_each_case(50, [&](Draw& draw) {
    Geometry geometry = random_geometry(draw);
    geometry.columns += 30;
    geometry.center = (geometry.columns - 1) / 2.0 + draw.real(-1, 1);
    int const side = draw.whole(1, geometry.columns / 3);
    geometry.region = Region{(geometry.columns - side) / 2, (geometry.columns - side) / 2, side, side};
    auto const image = random_values(draw, static_cast<std::size_t>(side) * side);
    auto const projected = project(GetParam(), geometry, image);
    double const mass = std::accumulate(image.begin(), image.end(), 0.0);
    for (auto row = projected.begin(); row != projected.end(); row += geometry.columns)
      ASSERT_NEAR(std::accumulate(row, row + geometry.columns, 0.0) / mass, 1, 1e-5);
  });
}

}  // namespace
}  // namespace kodet::tomo::test
