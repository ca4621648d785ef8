#pragma once

#include <kodet/backends/loop_hints.hpp>
#include <kodet/core/random.hpp>
#include <kodet/photon/optics_layout.hpp>
#include <kodet/photon/polarization.hpp>

// Absorption, re-emission and scattering inside a material.
namespace kodet {

/// A material at one wavelength. Rates are inverse lengths.
struct Bulk {
  float refractive_index;
  float group_index;
  float scattering_length;
  float absorption_rate;  ///< Of the absorptions that are sampled.
  float fading_rate;      ///< Of those that only lower a weighted photon's weight.
};

KODET_FUNCTION Bulk bulk_at(optics::Optics const& optics, std::uint32_t medium, float wavelength,
                            bool weighted) {
  optics::MaterialRecord const material = read_only(optics.materials[medium]);
  optics::Values const values = optics.at(material.table, wavelength);
  float lost = 1 / values.c;
  float reemitted = 0;
  KODET_GPU_UNROLL(1)
  for (std::uint32_t i = 0; i < material.components; ++i) {
    optics::Values const component =
        optics.at(read_only(optics.components[material.first_component + i].table), wavelength);
    reemitted += component.b / component.a;
    lost += kodet::max(1 - component.b, 0.0F) / component.a;
  }
  return {values.a, values.b, values.d, weighted ? reemitted : reemitted + lost, weighted ? lost : 0};
}

/// How far a photon would fly in an endless medium, and what it would meet there.
struct Flight {
  float distance = infinity;
  bool scatters = false;
};

KODET_FUNCTION Flight flight_of(Bulk const& bulk, float scattering_depth, float absorption_depth) {
  float const to_scatter = scattering_depth * bulk.scattering_length;
  float const to_absorb = absorption_depth / bulk.absorption_rate;
  return {kodet::min(to_scatter, to_absorb), to_scatter < to_absorb};
}

KODET_FUNCTION void absorb_or_reemit(optics::Optics const& optics, Photon& photon, float absorption_rate,
                                     float u, RandomStream const& random) {
  optics::MaterialRecord const material = read_only(optics.materials[photon.medium]);
  float left = u * absorption_rate;
  KODET_GPU_UNROLL(1)
  for (std::uint32_t i = 0; i < material.components; ++i) {
    optics::ComponentRecord const& component = optics.components[material.first_component + i];
    optics::Values const values = optics.at(component.table, photon.wavelength);
    left -= values.b / values.a;
    if (left >= 0) continue;

    Uniforms const where = random.draw(purpose::emission, 2 * photon.steps);
    Uniforms const what = random.draw(purpose::emission, 2 * photon.steps + 1);
    depolarize(photon, random_isotropic(where.a, where.b), where.c);
    photon.wavelength = component.emission_spectrum.sample(optics.distributions, what.a);
    photon.time += component.emission_time ? component.emission_time.sample(optics.distributions, what.b)
                                           : -component.decay_time * std::log(what.b);
    photon.flags |= flag::bulk_reemitted;
    return;
  }
  photon.flags |= flag::bulk_absorbed;
}

KODET_FUNCTION void end_flight_in_bulk(optics::Optics const& optics, Bulk const& bulk, Flight const& flight,
                                       Uniforms const& u, RandomStream const& random, Photon& photon) {
  if (flight.scatters) {
    scatter_rayleigh(photon, u.a, u.b, u.c);
    photon.flags |= flag::scattered;
  } else {
    absorb_or_reemit(optics, photon, bulk.absorption_rate, u.a, random);
  }
}

}  // namespace kodet
