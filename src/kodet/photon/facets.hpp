#pragma once

#include <kodet/backends/loop_hints.hpp>
#include <kodet/core/random.hpp>
#include <kodet/photon/directions.hpp>
#include <kodet/photon/photon.hpp>
#include <kodet/photon/surface.hpp>

// The small facets of a rough surface.
namespace kodet {

/// As many random numbers as one step needs.
struct Dice {
  RandomStream stream;
  std::uint32_t throws = 0;

  /// The step goes into the key, which leaves the whole counter to the throws.
  KODET_FUNCTION static Dice for_step(RandomStream random, std::uint32_t step) {
    random.seed += step * 0x9E3779B97F4A7C15;
    return {random};
  }

  KODET_FUNCTION Uniforms roll() { return stream.draw(purpose::facet, throws++); }
};

/// The normal of a facet that looks against `direction`. `spread` is sigma alpha, or 1 - polish.
///
/// The unified model's tilts have the density exp(-a^2 / 2 sigma^2) min(sin a, 4 sigma) up to a right angle.
/// The glisur model adds a random point of a ball of radius `spread` to the normal.
KODET_FUNCTION Vec3f random_facet(Facets model, float spread, Vec3f normal, Vec3f direction, Dice& dice) {
  constexpr int attempts = 200;  // At least a quarter succeed.
  KODET_GPU_UNROLL(1)
  for (int attempt = 0; attempt < attempts && spread > 1e-9F; ++attempt) {
    Uniforms const u = dice.roll();
    Vec3f facet;
    if (model == Facets::glisur) {
      facet = normal + spread * std::cbrt(u.c) * random_isotropic(u.a, u.b);
    } else {
      // A Rayleigh distribution has the factor a where this one has the smaller min(sin a, 4 sigma).
      float const alpha = spread * std::sqrt(-2 * std::log1p(u.a * std::expm1(-square(pi_f / spread) / 8)));
      CosSin const tilt = on_circle(alpha / (2 * pi_f));
      if (u.c * alpha > kodet::min(tilt.sin, 4 * spread)) continue;
      facet = tilt.cos * normal + tilt.sin * random_across(normal, u.b);
    }
    if (dot(facet, direction) < 0) return normalized(facet);
  }
  return normal;
}

}  // namespace kodet
