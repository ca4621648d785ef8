#pragma once

#include <kodet/photon/facets.hpp>
#include <kodet/photon/fresnel.hpp>
#include <kodet/photon/optics_layout.hpp>
#include <kodet/photon/surface_odds.hpp>

// Geant4's unified and glisur surfaces. They are one function that is not inlined and that takes and
// returns values, so that the transport keeps its photon in registers.
namespace kodet {

/// What a surface can change of a photon, beside its flags.
struct Wave {
  Vec3f direction, polarization;
  float circular, weight;

  KODET_FUNCTION static Wave of(Photon const& photon) {
    return {photon.direction, photon.polarization, photon.circular, photon.weight};
  }

  KODET_FUNCTION void give_to(Photon& photon) const {
    photon.direction = direction;
    photon.polarization = polarization;
    photon.circular = circular;
    photon.weight = weight;
  }
};

struct Incidence {
  Vec3f normal;  ///< Against the photon.
  float near_index, far_index;
  bool same_medium, more_surfaces, weighted;
};

struct Departure {
  Wave wave;
  std::uint16_t flags;
  Side side;
};

namespace detail {

/// One photon's dealings with one surface, from facet to facet until it leaves or ends.
struct Encounter {
  static constexpr int max_bounces = 10000;
  enum class Reflection : std::uint8_t { spike, lobe, backscatter, lambertian };

  optics::FinishRecord const& surface;
  Incidence const& at;
  Dice& dice;
  Photon& photon;
  float reflectivity, transmittance, efficiency;
  float spike, lobe, backscatter;
  Complex metal_index;
  float gap_index;

  KODET_FUNCTION Side run() {
    if (at.near_index < 0) return end(flag::surface_absorbed);
    bool const bare = !surface.metal && surface.finish <= Finish::ground;
    if (bare && at.same_medium) return pass();
    if (bare && at.far_index < 0) return end(flag::surface_absorbed);

    if (surface.metal) return meet_metal();
    Vec3f const facet = has_index() && surface.finish == Finish::ground ? facet_of(at.normal) : at.normal;
    if (has_index()) reflectivity = (field_on(facet) * metal_response(facet)).intensity();
    if (Side side = Side::near; !back_painted() && !survives(side)) return side;
    if (bare && at.more_surfaces) return Side::next_surface;
    if (bare || back_painted()) return meet_dielectric();
    reflect_from_paint();
    return Side::near;
  }

 private:
  KODET_FUNCTION bool has_index() const { return metal_index.re > 0; }
  KODET_FUNCTION bool back_painted() const { return surface.finish >= Finish::polished_back_painted; }

  KODET_FUNCTION Side end(std::uint16_t fate) {
    photon.flags |= fate;
    return Side::near;
  }

  KODET_FUNCTION Side pass() {
    if (at.more_surfaces) return Side::next_surface;
    photon.flags |= flag::transmitted;
    return Side::far;
  }

  /// Whether the photon is among the share `reflectivity`. If not, it ends or passes unbent, on `side`.
  KODET_FUNCTION bool survives(Side& side) {
    float const lost = kodet::max(1 - reflectivity - transmittance, 0.0F);
    SurfaceOdds const odds{lost * efficiency, lost * (1 - efficiency), 0, 0, reflectivity};
    Outcome const outcome = choose(odds, dice.roll().a, at.weighted, photon.weight);
    if (outcome == Outcome::specular) return true;
    side = outcome == Outcome::pass
               ? pass()
               : end(outcome == Outcome::detect ? flag::detected : flag::surface_absorbed);
    return false;
  }

  KODET_FUNCTION Vec3f facet_of(Vec3f normal) {
    if (surface.finish == Finish::polished) return normal;
    return random_facet(surface.facets, surface.spread, normal, photon.direction, dice);
  }

  KODET_FUNCTION float cosine_on(Vec3f facet) const {
    return clamp(-dot(photon.direction, facet), 1e-12F, 1.0F);
  }
  KODET_FUNCTION Vec3f s_axis(Vec3f facet) const {
    return unit_across(photon.direction, cross(photon.direction, facet));
  }
  KODET_FUNCTION Coherency field_on(Vec3f facet) const { return field_of(photon, s_axis(facet)); }

  KODET_FUNCTION Coherency metal_response(Vec3f facet) const {
    return has_index() ? metal_reflection(at.near_index, metal_index, cosine_on(facet)) : ideal_conductor();
  }

  KODET_FUNCTION Reflection random_reflection() {
    if (surface.facets == Facets::glisur || surface.finish == Finish::polished) return Reflection::lobe;
    float const u = dice.roll().a;
    if (u < spike) return Reflection::spike;
    if (u < spike + lobe) return Reflection::lobe;
    return u < spike + lobe + backscatter ? Reflection::backscatter : Reflection::lambertian;
  }

  /// `response` is the facet's. The other kinds act as an ideal mirror that is turned to suit them.
  KODET_FUNCTION void reflect(Reflection kind, Vec3f normal, Vec3f facet, Coherency response) {
    Vec3f direction = -photon.direction;
    if (kind == Reflection::lambertian) {
      Uniforms const u = dice.roll();
      direction = random_on_cone(normal, std::sqrt(u.a), u.b);
    }
    if (kind >= Reflection::backscatter) {
      facet = normalized(direction - photon.direction);
      response = ideal_conductor();
    } else {
      Vec3f const mirror = kind == Reflection::spike ? normal : facet;
      direction = normalized(reflected_direction(photon.direction, mirror, cosine_on(mirror)));
    }
    set_field(photon, direction, unit_across(direction, s_axis(facet)), field_on(facet) * response);
    photon.flags |= kind == Reflection::lambertian ? flag::reflected_diffuse : flag::reflected_specular;
  }

  KODET_FUNCTION void reflect_from_paint() {
    bool const ground =
        surface.finish == Finish::ground_front_painted || surface.finish == Finish::ground_back_painted;
    reflect(ground ? Reflection::lambertian : Reflection::spike, at.normal, at.normal, ideal_conductor());
  }

  /// A photon that a facet sends into the surface meets another. It is then lost only to a complex index.
  KODET_FUNCTION Side meet_metal() {
    Reflection const kind = random_reflection();
    KODET_GPU_UNROLL(1)
    for (int bounce = 0; bounce < max_bounces; ++bounce) {
      Vec3f const facet = kind == Reflection::lobe || has_index() ? facet_of(at.normal) : at.normal;
      Coherency const response = metal_response(facet);
      if (has_index()) reflectivity = (field_on(facet) * response).intensity();
      Side side = Side::near;
      if ((bounce == 0 || has_index()) && !survives(side)) return side;
      transmittance = 0;
      reflect(kind, at.normal, facet, response);
      if (dot(photon.direction, at.normal) >= 0) return Side::near;
    }
    return end(flag::unfinished);
  }

  /// Whether a surface that is rough on the scale of the wavelength scatters an internal reflection.
  KODET_FUNCTION bool scatters_inside(float beyond_index) {
    if (surface.roughness == 0 || at.near_index <= beyond_index) return false;
    float const phase = 4 * pi_f * surface.roughness * at.near_index * cosine_on(facet_of(at.normal));
    return dice.roll().a >= std::exp(-square(phase / photon.wavelength));
  }

  /// Fresnel's laws on facets, from either side, and between them the back paint.
  KODET_FUNCTION Side meet_dielectric() {
    float const beyond_index = back_painted() ? gap_index : at.far_index;
    bool const scatters = scatters_inside(beyond_index) &&
                          (surface.facets == Facets::glisur || surface.finish == Finish::polished);
    bool beyond = false;
    KODET_GPU_UNROLL(1)
    for (int bounce = 0; bounce < max_bounces; ++bounce) {
      Vec3f const normal = beyond ? -at.normal : at.normal;
      float const ratio = beyond ? beyond_index / at.near_index : at.near_index / beyond_index;
      Vec3f const facet = facet_of(normal);
      float const cosine = cosine_on(facet);
      BoundaryResponse const response = fresnel_response(ratio, cosine);
      Coherency const field = field_on(facet);
      float const reflected = (field * response.reflected).intensity();
      if (dice.roll().a * (reflected + (field * response.transmitted).intensity()) < reflected) {
        reflect(scatters ? Reflection::lambertian : random_reflection(), normal, facet, response.reflected);
      } else {
        set_field(photon, normalized(refracted_direction(photon.direction, facet, cosine, ratio)),
                  s_axis(facet), field * response.transmitted);
        beyond = !beyond;
      }

      if ((dot(photon.direction, at.normal) < 0) != beyond) continue;
      if (!beyond) return Side::near;
      if (!back_painted()) return pass();
      if (Side side = Side::near; !survives(side)) return side;
      reflect_from_paint();
    }
    return end(flag::unfinished);
  }
};

}  // namespace detail

KODET_COLD_FUNCTION inline Departure meet_geant4_surface(optics::Tables tables,
                                                         optics::SurfaceRecord const* surface, Incidence at,
                                                         Wave wave, float wavelength, Dice dice) {
  if (surface->model == optics::SurfaceModel::exit) return {wave, flag::escaped, Side::near};
  Photon photon;
  wave.give_to(photon);
  photon.wavelength = wavelength;
  optics::Values const odds = tables.at(surface->table, wavelength);
  optics::Values const kinds = tables.at(surface->finish.reflections, wavelength);
  optics::Values const indices = tables.at(surface->finish.indices, wavelength);
  Side const side =
      detail::Encounter{
          surface->finish,        at,       dice, photon, odds.a, odds.b, odds.c, kinds.a, kinds.b, kinds.c,
          {indices.a, indices.b}, indices.c}
          .run();
  return {Wave::of(photon), photon.flags, side};
}

}  // namespace kodet
