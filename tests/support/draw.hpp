#pragma once

#include <cstdlib>
#include <random>

#include <gtest/gtest.h>

#include <kodet/core/error.hpp>
#include <kodet/core/vec3.hpp>

namespace kodet::test {

/// The random choices of one case of a property.
class Draw {
 public:
  explicit Draw(unsigned seed) : engine_(seed) {}

  double real(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }
  /// Every decade between the two is as likely.
  double scale(double low, double high) { return std::exp(real(std::log(low), std::log(high))); }
  int whole(int low, int high) { return std::uniform_int_distribution(low, high)(engine_); }
  bool chance(double probability = 0.5) { return real(0, 1) < probability; }

  Vec3d point(double half_width) { return half_width * Vec3d{real(-1, 1), real(-1, 1), real(-1, 1)}; }
  /// Often along an axis, where formulas have their special cases.
  Vec3d direction() {
    if (!chance(0.3)) return normalized(point(1));
    double const sign = chance() ? 1 : -1;
    int const axis = whole(0, 2);
    return {axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
  }

 private:
  std::mt19937 engine_;
};

/// Calls check(draw) for the seeds below `cases`, or below KODET_CASES if that is set, until one fails.
template <class Check>
void for_each_case(int cases, Check const& check) {
  if (char const* asked = std::getenv("KODET_CASES")) cases = std::stoi(asked);
  for (int seed = 0; seed < cases && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(text("seed ", seed));
    Draw draw(seed);
    check(draw);
  }
}

}  // namespace kodet::test
