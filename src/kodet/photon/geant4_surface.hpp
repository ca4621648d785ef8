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
  Uniforms u;  ///< One facet's choices: survival, Fresnel's, the kind of reflection, scattering inside.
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
    if (has_index()) {
      Facet const facet = seen(surface.finish == Finish::ground ? facet_of(at.normal) : at.normal);
      reflectivity = (facet.field * metal_response(facet)).intensity();
    }
    if (Side side = Side::near; !back_painted() && !survives(side)) return side;
    if (bare && at.more_surfaces) return Side::next_surface;
    if (bare || back_painted()) return meet_dielectric();
    reflect_from_paint();
    return Side::near;
  }

 private:
  /// A small mirror, and the photon as it sees it.
  struct Facet {
    Vec3f normal, s;
    float cosine;
    Coherency field;
  };

  /// The photon's next direction, with its field and the axis of that.
  struct Turn {
    Vec3f direction, s;
    Coherency field;
  };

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
    Outcome const outcome = choose(odds, u.a, at.weighted, photon.weight);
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

  KODET_FUNCTION Facet seen(Vec3f normal) const {
    Vec3f const s = unit_across(photon.direction, cross(photon.direction, normal));
    return {normal, s, cosine_on(normal), field_of(photon, s)};
  }

  KODET_FUNCTION void take(Turn const& turn) {
    set_field(photon, renormalized(turn.direction), turn.s, turn.field);
  }

  KODET_FUNCTION Coherency metal_response(Facet const& facet) const {
    return has_index() ? metal_reflection(at.near_index, metal_index, facet.cosine) : ideal_conductor();
  }

  KODET_FUNCTION Reflection random_reflection() const {
    if (surface.facets == Facets::glisur || surface.finish == Finish::polished) return Reflection::lobe;
    if (u.c < spike) return Reflection::spike;
    if (u.c < spike + lobe) return Reflection::lobe;
    return u.c < spike + lobe + backscatter ? Reflection::backscatter : Reflection::lambertian;
  }

  /// An ideal mirror that is turned to send the photon along `direction`.
  KODET_FUNCTION Turn mirrored_into(Vec3f direction, bool diffuse) {
    photon.flags |= diffuse ? flag::reflected_diffuse : flag::reflected_specular;
    Vec3f const s = unit_across(photon.direction, cross(photon.direction, direction));
    return {direction, s, field_of(photon, s) * ideal_conductor()};
  }

  KODET_FUNCTION Vec3f lambertian_direction(Vec3f normal) {
    Uniforms const way = dice.roll();
    return random_on_cone(normal, std::sqrt(way.a), way.b);
  }

  KODET_FUNCTION Turn reflection(Reflection kind, Vec3f normal, Facet const& facet, Coherency response) {
    bool const diffuse = kind == Reflection::lambertian;
    if (kind >= Reflection::backscatter)
      return mirrored_into(diffuse ? lambertian_direction(normal) : -photon.direction, diffuse);
    photon.flags |= flag::reflected_specular;
    if (kind == Reflection::lobe)
      return {reflected_direction(photon.direction, facet.normal, facet.cosine), facet.s,
              facet.field * response};
    Vec3f const direction = reflected_direction(photon.direction, normal, cosine_on(normal));
    return {direction, unit_across(direction, facet.s), facet.field * response};
  }

  KODET_FUNCTION void reflect_from_paint() {
    bool const ground =
        surface.finish == Finish::ground_front_painted || surface.finish == Finish::ground_back_painted;
    take(mirrored_into(ground ? lambertian_direction(at.normal)
                              : reflected_direction(photon.direction, at.normal, cosine_on(at.normal)),
                       ground));
  }

  /// A photon that a facet sends into the surface meets another. It is then lost only to a complex index.
  KODET_FUNCTION Side meet_metal() {
    Reflection const kind = random_reflection();
    KODET_GPU_UNROLL(1)
    for (int bounce = 0; bounce < max_bounces; ++bounce) {
      Facet const facet = seen(kind == Reflection::lobe || has_index() ? facet_of(at.normal) : at.normal);
      Coherency const response = metal_response(facet);
      if (has_index()) reflectivity = (facet.field * response).intensity();
      Side side = Side::near;
      if ((bounce == 0 || has_index()) && !survives(side)) return side;
      transmittance = 0;
      take(reflection(kind, at.normal, facet, response));
      if (dot(photon.direction, at.normal) >= 0) return Side::near;
      u = dice.roll();
    }
    return end(flag::unfinished);
  }

  /// Whether a surface that is rough on the scale of the wavelength scatters an internal reflection.
  KODET_FUNCTION bool scatters_inside(float beyond_index) {
    if (surface.roughness == 0 || at.near_index <= beyond_index) return false;
    float const phase = 4 * pi_f * surface.roughness * at.near_index * cosine_on(facet_of(at.normal));
    return u.d >= std::exp(-square(phase / photon.wavelength));
  }

  /// Fresnel's laws on facets, from either side, and between them the back paint.
  KODET_FUNCTION Side meet_dielectric() {
    float const beyond_index = back_painted() ? gap_index : at.far_index;
    bool const scatters = scatters_inside(beyond_index) &&
                          (surface.facets == Facets::glisur || surface.finish == Finish::polished);
    bool beyond = false;
    KODET_GPU_UNROLL(1)
    for (int bounce = 0; bounce < max_bounces; ++bounce, u = dice.roll()) {
      Vec3f const normal = beyond ? -at.normal : at.normal;
      float const ratio = beyond ? beyond_index / at.near_index : at.near_index / beyond_index;
      Facet const facet = seen(facet_of(normal));
      BoundaryResponse const response = fresnel_response(ratio, facet.cosine);
      float const reflected = (facet.field * response.reflected).intensity();
      Coherency const transmitted = facet.field * response.transmitted;
      bool const reflects = u.b * (reflected + transmitted.intensity()) < reflected;
      take(reflects ? reflection(scatters ? Reflection::lambertian : random_reflection(), normal, facet,
                                 response.reflected)
                    : Turn{refracted_direction(photon.direction, facet.normal, facet.cosine, ratio), facet.s,
                           transmitted});
      if (!reflects) beyond = !beyond;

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
                                                         Wave wave, float wavelength, Uniforms u, Dice dice) {
  if (surface->model == optics::SurfaceModel::exit) return {wave, flag::escaped, Side::near};
  Photon photon;
  wave.give_to(photon);
  photon.wavelength = wavelength;
  optics::Values const odds = tables.at(surface->table, wavelength);
  optics::Values const kinds = tables.at(surface->finish.reflections, wavelength);
  optics::Values const indices = tables.at(surface->finish.indices, wavelength);
  Side const side =
      detail::Encounter{surface->finish, at,     u,       dice,    photon,  odds.a,
                        odds.b,          odds.c, kinds.a, kinds.b, kinds.c, {indices.a, indices.b},
                        indices.c}
          .run();
  return {Wave::of(photon), photon.flags, side};
}

}  // namespace kodet
