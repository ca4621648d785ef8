#pragma once

#include <kodet/core/random.hpp>
#include <kodet/photon/material.hpp>
#include <kodet/photon/optics_layout.hpp>
#include <kodet/photon/particle_step.hpp>
#include <kodet/photon/polarization.hpp>

// Cherenkov and scintillation light of one step.
namespace kodet {

/// A material's index over the Cherenkov range. Integrals are over the wave number, 1 / wavelength.
struct Radiator {
  float shortest, longest;
  float lowest_index, highest_index;
  double inverse_square_integral;  ///< Of 1 / n^2.

  KODET_FUNCTION double width() const { return 1 / double{shortest} - 1 / double{longest}; }
};

/// Calls visit(wavelength a, index there, wavelength b, index there) for each linear piece of the range.
template <class Visit>
KODET_FUNCTION void for_each_index_piece(optics::Optics const& optics, std::uint32_t medium, float shortest,
                                         float longest, Visit& visit) {
  optics::Table const table = optics.materials[medium].table;
  float from = shortest;
  float index = optics.at(table, from).a;
  if (table.cells > 0) {
    std::uint32_t const last = optics.guides[table.first_guide + table.cells] + 1;
    for (std::uint32_t row = optics.guides[table.first_guide]; row <= last && optics.knots[row] < longest;
         ++row) {
      if (optics.knots[row] <= from) continue;
      visit(from, index, optics.knots[row], optics.values[row].a);
      from = optics.knots[row];
      index = optics.values[row].a;
    }
  }
  visit(from, index, longest, optics.at(table, longest).a);
}

/// Integrates over the parts of the pieces in which the index is above `threshold`.
struct IndexIntegrals {
  double threshold = 0;
  double width = 0;
  double inverse_square = 0;
  float lowest = infinity;
  float highest = 0;

  KODET_FUNCTION void operator()(double a, float index_a, double b, float index_b) {
    lowest = kodet::min(lowest, kodet::min(index_a, index_b));
    highest = kodet::max(highest, kodet::max(index_a, index_b));
    if (kodet::max(index_a, index_b) <= threshold) return;
    double const slope = (double{index_b} - index_a) / (b - a);
    double const from = index_a < threshold ? a + (threshold - index_a) / slope : a;
    double const to = index_b < threshold ? a + (threshold - index_a) / slope : b;
    double const half = (1 / from - 1 / to) / 2;
    width += 2 * half;
    for (int node = -1; node <= 1; ++node) {  // Gauss's three-point rule
      double const wavelength = 1 / (1 / to + half * (1 + 0.7745966692414834 * node));
      inverse_square += half * (node == 0 ? 8.0 / 9 : 5.0 / 9) / square(index_a + slope * (wavelength - a));
    }
  }
};

KODET_FUNCTION Radiator radiator_of(optics::Optics const& optics, std::uint32_t medium,
                                    WavelengthRange range) {
  optics::EmitterRecord const& emitter = optics.emitters[medium];
  if (!range.given()) range = {emitter.shortest, emitter.longest};
  IndexIntegrals integrals;
  for_each_index_piece(optics, medium, range.shortest, range.longest, integrals);
  return {range.shortest, range.longest, integrals.lowest, integrals.highest, integrals.inverse_square};
}

/// The mean number of photons, by Frank and Tamm.
KODET_FUNCTION double cherenkov_yield(optics::Optics const& optics, std::uint32_t medium,
                                      Radiator const& radiator, ParticleStep const& step) {
  if (step.charge == 0 || step.beta * radiator.highest_index <= 1) return 0;
  IndexIntegrals integrals{1 / double{step.beta}, radiator.width(), radiator.inverse_square_integral};
  if (step.beta * radiator.lowest_index < 1) {
    integrals = {integrals.threshold};
    for_each_index_piece(optics, medium, radiator.shortest, radiator.longest, integrals);
  }
  constexpr double per_mm = 2 * pi / 137.035999177 * 1e6;
  return per_mm * square(double{step.charge}) * length(step.displacement) *
         kodet::max(integrals.width - integrals.inverse_square * square(integrals.threshold), 0.0);
}

/// The mean number of photons, after Birks. A deposit of no length is not quenched.
KODET_FUNCTION double scintillation_yield(optics::EmitterRecord const& emitter, ParticleStep const& step) {
  double const path = length(step.displacement);
  return double{emitter.yield} * step.energy / (path > 0 ? 1 + emitter.birks * step.energy / path : 1);
}

KODET_FUNCTION void emit_cherenkov(optics::Optics const& optics, Radiator const& radiator,
                                   ParticleStep const& step, RandomStream const& random, Photon& photon) {
  float const widest = 1 - 1 / square(step.beta * radiator.highest_index);
  float cosine = 1;
  Uniforms u{};
  // Just above threshold few tries succeed, but then few photons are made.
  for (std::uint32_t attempt = 1; attempt < (1U << 22); ++attempt) {
    u = random.draw(purpose::source, attempt);
    photon.wavelength = 1 / (u.a / radiator.shortest + (1 - u.a) / radiator.longest);
    cosine = kodet::min(1 / (step.beta * optics.refractive_index(photon.medium, photon.wavelength)), 1.0F);
    if (u.b * widest < 1 - square(cosine)) break;
  }
  Vec3f const axis = normalized(step.displacement);
  Vec3f const outward = random_across(axis, u.c);
  float const sine = std::sqrt(1 - square(cosine));
  photon.direction = cosine * axis + sine * outward;
  photon.polarization = cosine * outward - sine * axis;
  photon.flags = flag::cherenkov;
}

KODET_FUNCTION void emit_scintillation(optics::Optics const& optics, RandomStream const& random,
                                       Photon& photon) {
  Uniforms const where = random.draw(purpose::source, 1);
  Uniforms const what = random.draw(purpose::source, 2);
  optics::ScintillationRecord const* component =
      optics.scintillations + optics.emitters[photon.medium].first_component;
  while (what.a >= component->cumulative_fraction) ++component;
  depolarize(photon, random_isotropic(where.a, where.b), where.c);
  photon.wavelength = component->spectrum.sample(optics.distributions, what.b);
  photon.time -= component->decay_time * std::log(what.c) + component->onset_time * std::log(what.d);
  photon.flags = flag::scintillation;
}

}  // namespace kodet
