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
  float scattering_rate;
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
  return {values.a, values.b, 1 / values.d, weighted ? reemitted : reemitted + lost, weighted ? lost : 0};
}

/// How far a photon would fly in an endless medium, and what it would meet there.
struct Flight {
  float distance = infinity;
  bool scatters = false;
};

/// Uses up u.e, and u.d if the flight ends in the bulk.
KODET_FUNCTION Flight natural_flight(Bulk const& bulk, FiveUniforms const& u) {
  float const rate = bulk.scattering_rate + bulk.absorption_rate;
  // No draw could end a flight within any scene.
  if (rate < 1e-25F) return {};
  return {-std::log(u.e) / rate, u.d * rate >= bulk.absorption_rate};
}

/// A first flight that scatters within `room`, or does not, as demanded. The weight pays for the demand.
KODET_FUNCTION Flight biased_flight(Bulk const& bulk, Uniforms const& u, bool forbidden, float room,
                                    float& weight) {
  float const depth_ahead = room * bulk.scattering_rate;
  float const chance = forbidden ? std::exp(-depth_ahead) : -std::expm1(-depth_ahead);
  weight *= chance;
  float const depth =
      forbidden ? infinity : kodet::min(-std::log1p(-u.a * chance), depth_ahead * (1 - 0x1p-20F));
  float const to_scatter = depth / bulk.scattering_rate;
  float const to_absorb = -std::log(u.b) / bulk.absorption_rate;
  return {kodet::min(to_scatter, to_absorb), to_scatter < to_absorb};
}

/// The component that ends a flight and sends the photon on, or null if the photon is lost.
KODET_FUNCTION optics::ComponentRecord const* choose_component(optics::Optics const& optics,
                                                               Photon const& photon, float absorption_rate,
                                                               float u) {
  optics::MaterialRecord const material = read_only(optics.materials[photon.medium]);
  float left = u * absorption_rate;
  KODET_GPU_UNROLL(1)
  for (std::uint32_t i = 0; i < material.components; ++i) {
    optics::ComponentRecord const& component = optics.components[material.first_component + i];
    optics::Values const values = optics.at(component.table, photon.wavelength);
    left -= values.b / values.a;
    if (left < 0) return &component;
  }
  return nullptr;
}

/// The share of a distribution that lies below `x`.
KODET_FUNCTION float share_below(DistributionPoint const* points, Distribution distribution, float x) {
  std::uint32_t low = distribution.first;
  for (std::uint32_t high = low + distribution.size - 1; high - low > 1;) {
    std::uint32_t const middle = (low + high) / 2;
    (points[middle].x <= x ? low : high) = middle;
  }
  DistributionPoint const a = points[low];
  DistributionPoint const b = points[low + 1];
  if (x >= b.x) return b.cumulative;
  float const along = kodet::max(x - a.x, 0.0F) / (b.x - a.x);
  float const area = along * ((2 - along) * a.density + along * b.density);
  return a.cumulative + (area > 0 ? (b.cumulative - a.cumulative) * area / (a.density + b.density) : 0);
}

KODET_FUNCTION void reemit(optics::Optics const& optics, optics::ComponentRecord const& component,
                           Uniforms const& u, Uniforms const& more, Photon& photon) {
  float const out_of_reach =
      component.redshift_only
          ? share_below(optics.distributions, component.emission_spectrum, photon.wavelength)
          : 0;
  if (out_of_reach >= 1) {
    photon.flags |= flag::bulk_absorbed;
    return;
  }
  depolarize(photon, random_isotropic(u.b, u.c), more.c);
  photon.wavelength = component.emission_spectrum.sample(
      optics.distributions, kodet::min(out_of_reach + (1 - out_of_reach) * more.a, 0x1.fffffep-1F));
  photon.time += component.emission_time ? component.emission_time.sample(optics.distributions, more.b)
                                         : -component.decay_time * std::log(more.b);
  photon.flags |= flag::bulk_reemitted;
}

KODET_FUNCTION Vec3f mie_direction(optics::ComponentRecord const& mie, Vec3f direction, float u, float v,
                                   float w) {
  bool const forward = u < mie.forward_share;
  float const cosine = henyey_greenstein_cosine(forward ? mie.forward : mie.backward, v);
  return random_on_cone(direction, forward ? cosine : -cosine, w);
}

KODET_FUNCTION void end_flight_in_bulk(optics::Optics const& optics, Bulk const& bulk, Flight const& flight,
                                       Uniforms const& u, RandomStream const& random, Photon& photon) {
  Vec3f direction;
  if (flight.scatters) {
    direction = rayleigh_direction(photon, u.a, u.b, u.c);
  } else {
    optics::ComponentRecord const* const component =
        choose_component(optics, photon, bulk.absorption_rate, u.a);
    if (component == nullptr) {
      photon.flags |= flag::bulk_absorbed;
      return;
    }
    Uniforms const more = random.draw(purpose::emission, photon.steps);
    if (!component->is_mie) return reemit(optics, *component, u, more, photon);
    direction = mie_direction(*component, photon.direction, u.b, u.c, more.a);
  }
  scatter_into(photon, direction);
  photon.flags |= flag::scattered;
}

}  // namespace kodet
