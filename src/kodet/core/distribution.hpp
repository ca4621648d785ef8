#pragma once

#include <vector>

#include <kodet/core/math.hpp>
#include <kodet/core/spectrum.hpp>

namespace kodet {

struct DistributionPoint {
  float x, density, cumulative;
};

/// A probability density that is linear between its points and 0 outside them, as a run of a shared array.
struct Distribution {
  std::uint32_t first = 0;
  std::uint32_t size = 0;

  KODET_FUNCTION explicit operator bool() const { return size > 0; }

  /// The exact quantile of `u`.
  KODET_FUNCTION float sample(DistributionPoint const* points, float u) const {
    std::uint32_t low = first;
    for (std::uint32_t high = first + size - 1; high - low > 1;) {
      std::uint32_t const middle = (low + high) / 2;
      (points[middle].cumulative <= u ? low : high) = middle;
    }
    DistributionPoint const a = points[low];
    DistributionPoint const b = points[low + 1];
    float const share = (u - a.cumulative) / (b.cumulative - a.cumulative);
    float const density = std::sqrt((1 - share) * square(a.density) + share * square(b.density));
    float const along = share > 0 ? share * (a.density + b.density) / (a.density + density) : 0;
    return a.x + kodet::min(along, 1.0F) * (b.x - a.x);
  }
};

/// Throws InputError unless `density` has two points or more, none negative, and some area.
void validate_density(Spectrum const& density);

/// Normalises `density` and appends it to `points`.
Distribution append_distribution(Spectrum const& density, std::vector<DistributionPoint>& points);

}  // namespace kodet
