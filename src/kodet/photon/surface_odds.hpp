#pragma once

#include <kodet/core/math.hpp>

namespace kodet {

/// The chances of a surface's outcomes. What is left passes it.
struct SurfaceOdds {
  float detect = 0, absorb = 0, reemit = 0, diffuse = 0, specular = 0;
};

enum class Outcome : std::uint8_t { detect, absorb, reemit, diffuse, specular, pass };

/// A weighted photon is absorbed only if nothing else can happen; otherwise it pays with its weight.
KODET_FUNCTION Outcome choose(SurfaceOdds const& odds, float u, bool weighted, float& weight) {
  float const detect = odds.detect;
  float const reemit = detect + odds.reemit;
  float const diffuse = reemit + odds.diffuse;
  float const specular = diffuse + odds.specular;
  // Probabilities that sum to 1 but for their rounding let nothing pass.
  float const rest = 1 - specular - odds.absorb;
  float const survive = specular + (rest > 1e-5F ? rest : 0);
  if (weighted && survive > 0) weight *= survive / (survive + odds.absorb);
  float const drawn = u * (weighted ? survive : survive + odds.absorb);
  if (drawn < detect) return Outcome::detect;
  if (drawn < reemit) return Outcome::reemit;
  if (drawn < diffuse) return Outcome::diffuse;
  if (drawn < specular) return Outcome::specular;
  return drawn < survive ? Outcome::pass : Outcome::absorb;
}

/// Where a photon is after a boundary has acted on it.
enum class Side : std::uint8_t { near, far, next_surface };

}  // namespace kodet
