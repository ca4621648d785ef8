#pragma once

#include <kodet/core/random.hpp>

namespace kodet {

/// A Poisson number: by inversion for small means, and otherwise by Hormann's transformed rejection.
/// It uses the counters of `purpose` from 0 upward.
KODET_FUNCTION std::uint64_t sample_poisson(double mean, RandomStream const& random, std::uint8_t purpose) {
  if (mean < 10) {
    double const tail = random.draw(purpose, 0).a;
    // From the upper end, where a uniform float is finest, so that tiny means are exact too.
    double beyond = -std::expm1(-mean);
    double term = std::exp(-mean);
    std::uint64_t count = 0;
    while (tail < beyond && count < 100) {
      term *= mean / static_cast<double>(++count);
      beyond -= term;
    }
    return count;
  }
  double const b = 0.931 + 2.53 * std::sqrt(mean);
  double const a = 0.02483 * b - 0.059;
  for (std::uint32_t attempt = 0;; ++attempt) {
    Uniforms const drawn = random.draw(purpose, attempt);
    double const u = drawn.a - 0.5;
    double const margin = 0.5 - std::fabs(u);
    double const count = std::floor((2 * a / margin + b) * u + mean + 0.43);
    if (count < 0) continue;
    double const height = drawn.b * (1.1239 + 1.1328 / (b - 3.4)) / (a / square(margin) + b);
    if (std::log(height) <= count * std::log(mean) - mean - std::lgamma(count + 1))
      return static_cast<std::uint64_t>(count);
  }
}

}  // namespace kodet
