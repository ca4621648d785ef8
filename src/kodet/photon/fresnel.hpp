#pragma once

#include <kodet/photon/polarization.hpp>

// What a smooth boundary does to the s and p amplitudes, phases included. Both waves take p = direction x s.
namespace kodet {

struct BoundaryResponse {
  Coherency reflected;
  Coherency transmitted;
};

/// The square of the refracted ray's cosine, for `ratio` = n1 / n2; negative for total reflection.
KODET_FUNCTION float refracted_cosine_squared(float ratio, float cosine) {
  return (1 - ratio) * (1 + ratio) + square(ratio * cosine);
}

KODET_FUNCTION BoundaryResponse fresnel_response(float ratio, float cosine) {
  float const squared = refracted_cosine_squared(ratio, cosine);
  float const root = std::sqrt(std::fabs(squared));
  if (squared <= 0) {
    // Each amplitude is conj(z) / z, a pure phase.
    Complex const relative = Complex{ratio * cosine, root} * Complex{cosine, -ratio * root};
    return {{1, 1, (1 / relative.norm()) * (relative * relative)}, {0, 0, {}}};
  }
  float const s = (ratio * cosine - root) / (ratio * cosine + root);
  float const p = (cosine - ratio * root) / (cosine + ratio * root);
  return {{s * s, p * p, {s * p, 0}}, {1 - s * s, 1 - p * p, {std::sqrt((1 - s * s) * (1 - p * p)), 0}}};
}

KODET_FUNCTION Coherency ideal_conductor() { return {1, 1, {-1, 0}}; }

/// What a thick metal of complex index `metal` reflects of light in a medium of index n1.
KODET_FUNCTION Coherency metal_reflection(float n1, Complex metal, float cosine) {
  Complex const permittivity = (1 / square(n1)) * (metal * metal);
  Complex const inside = (permittivity - Complex{1 - square(cosine), 0}).root();
  Complex const outside{cosine, 0};
  return coherency_of((outside - inside) / (outside + inside),
                      (permittivity * outside - inside) / (permittivity * outside + inside));
}

KODET_FUNCTION Vec3f reflected_direction(Vec3f direction, Vec3f normal, float cosine) {
  return direction + 2 * cosine * normal;
}

KODET_FUNCTION Vec3f refracted_direction(Vec3f direction, Vec3f normal, float cosine, float ratio) {
  float const refracted = std::sqrt(kodet::max(refracted_cosine_squared(ratio, cosine), 0.0F));
  return ratio * direction + (ratio * cosine - refracted) * normal;
}

/// A film of complex index `film` between the indices n1 and n3; `thickness` is in vacuum wavelengths.
KODET_COLD_FUNCTION inline BoundaryResponse film_response(float n1, Complex film, float n3, float thickness,
                                                          float cosine) {
  // A trace of absorption keeps the film's own critical angle from giving 0 / 0.
  Complex const permittivity = film * film + Complex{0, 1e-7F};
  Complex const lateral{square(n1) * (1 - square(cosine)), 0};
  Complex const in{n1 * cosine, 0};
  Complex const inside = (permittivity - lateral).root();
  Complex const out = Complex{square(n3) * refracted_cosine_squared(n1 / n3, cosine), 0}.root();
  CosSin const turn = on_circle(thickness * inside.re);
  Complex const one_way = std::exp(-2 * pi_f * thickness * inside.im) * Complex{turn.cos, turn.sin};

  Complex reflected[2];
  Complex transmitted[2];
  for (int p = 0; p < 2; ++p) {
    Complex const y1 = p == 1 ? (1 / square(n1)) * in : in;
    Complex const y2 = p == 1 ? inside / permittivity : inside;
    Complex const y3 = p == 1 ? (1 / square(n3)) * out : out;
    Complex const first = (y1 - y2) / (y1 + y2);
    Complex const second = (y2 - y3) / (y2 + y3);
    Complex const echo = second * one_way * one_way;
    Complex const divisor = Complex{1, 0} + first * echo;
    reflected[p] = (first + echo) / divisor;
    transmitted[p] = 4 * std::sqrt(y1.re * y3.re) * (y2 / (y1 + y2) / (y2 + y3) * one_way / divisor);
  }
  return {coherency_of(reflected[0], reflected[1]), coherency_of(transmitted[0], transmitted[1])};
}

}  // namespace kodet
