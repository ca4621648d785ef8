#pragma once

#include <cmath>
#include <random>
#include <span>
#include <vector>

#include <kodet/core/math.hpp>
#include <kodet/tomo/host.hpp>

#include "../support/testing.hpp"

namespace kodet::tomo::test {

inline std::vector<double> even_angles(int count, double range_degrees = 180, double first_degrees = 0) {
  std::vector<double> angles(count);
  for (int i = 0; i < count; ++i) angles[i] = (first_degrees + range_degrees * i / count) * pi / 180;
  return angles;
}

inline Geometry half_turn(int angles, int columns) {
  return {even_angles(angles), columns, (columns - 1) / 2.0};
}

inline std::vector<float> noise(std::size_t count, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  std::vector<float> values(count);
  for (float& value : values) value = normal(random);
  return values;
}

/// In pixels from the slice's middle, and attenuation per pixel.
struct Disc {
  double x, y, radius, density;
};

/// A body of density 1 / radius with holes and grains, and plain at its middle.
inline std::vector<Disc> phantom(double radius) {
  std::vector<Disc> discs = {{0.02, -0.03, 0.95, 1},   {0.45, 0.2, 0.2, 0.8},   {-0.4, 0.35, 0.25, -0.6},
                             {-0.2, -0.55, 0.12, 1.5}, {0.3, -0.4, 0.06, -0.9}, {0.1, 0.7, 0.04, 2}};
  for (Disc& disc : discs)
    disc = {disc.x * radius, disc.y * radius, disc.radius * radius, disc.density / radius};
  return discs;
}

/// Line integrals from the formula for a chord.
inline std::vector<float> sinogram_of(std::vector<Disc> const& discs, Geometry const& geometry) {
  std::vector<float> sinogram(geometry.angles.size() * geometry.columns);
  for (std::size_t i = 0; i < geometry.angles.size(); ++i) {
    for (auto const& [x, y, radius, density] : discs) {
      double const middle =
          axis_at(geometry, i) + x * std::cos(geometry.angles[i]) - y * std::sin(geometry.angles[i]);
      for (int column = 0; column < geometry.columns; ++column) {
        sinogram[i * geometry.columns + column] +=
            2 * density * std::sqrt(std::max(square(radius) - square(column - middle), 0.0));
      }
    }
  }
  return sinogram;
}

/// The relative L2 error of a whole slice, within `radius` of the middle and away from the discs' edges.
inline double error_from(std::vector<Disc> const& discs, std::span<float const> slice, double radius) {
  int const size = static_cast<int>(std::lround(std::sqrt(slice.size())));
  double error = 0;
  double norm = 0;
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column) {
      double const x = column - (size - 1) / 2.0;
      double const y = row - (size - 1) / 2.0;
      bool counted = std::hypot(x, y) < radius;
      double expected = 0;
      for (Disc const& disc : discs) {
        double const depth = disc.radius - std::hypot(x - disc.x, y - disc.y);
        counted = counted && std::abs(depth) > 2;
        if (depth > 0) expected += disc.density;
      }
      if (!counted) continue;
      error += square(slice[row * size + column] - expected);
      norm += square(expected);
    }
  }
  return std::sqrt(error / norm);
}

/// The relative L2 difference; infinite if the sizes differ.
inline double difference(std::span<float const> found, std::span<float const> expected) {
  if (found.size() != expected.size()) return infinity;
  double error = 0;
  double norm = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    error += square<double>(found[i] - expected[i]);
    norm += square<double>(expected[i]);
  }
  return std::sqrt(error / norm);
}

/// Back-projection straight from its definition, in double precision.
inline std::vector<float> plain_backprojection(Geometry const& geometry, std::span<float const> sinograms) {
  Region const region = output_region(geometry);
  double const middle = (slice_size(geometry) - 1) / 2.0;
  std::size_t const angles = geometry.angles.size();
  std::size_t const pixels = static_cast<std::size_t>(region.width) * region.height;
  std::vector<double> sums(sinograms.size() / geometry.columns / angles * pixels);
  for (std::size_t row = 0; row < sinograms.size() / geometry.columns; ++row) {
    auto const at = [&](double column) {
      return column >= 0 && column < geometry.columns
                 ? sinograms[row * geometry.columns + static_cast<int>(column)]
                 : 0.0;
    };
    double const cosine = std::cos(geometry.angles[row % angles]);
    double const sine = std::sin(geometry.angles[row % angles]);
    double* sum = &sums[row / angles * pixels];
    for (int y = region.y; y < region.y + region.height; ++y) {
      for (int x = region.x; x < region.x + region.width; ++x) {
        double const u = axis_at(geometry, row % angles) + (x - middle) * cosine - (y - middle) * sine;
        *sum++ += std::lerp(at(std::floor(u)), at(std::floor(u) + 1), u - std::floor(u));
      }
    }
  }
  return {sums.begin(), sums.end()};
}

}  // namespace kodet::tomo::test
