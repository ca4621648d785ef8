#pragma once

#include <kodet/core/random.hpp>
#include <kodet/photon/boundary.hpp>
#include <kodet/photon/geant4_surface.hpp>

// What happens to a photon at a boundary.
namespace kodet {

/// Linear in the angle of incidence, and constant beyond the table's first and last angles.
KODET_FUNCTION SurfaceOdds dichroic_odds(optics::Optics const& optics, optics::SurfaceRecord const& surface,
                                         float wavelength, float cosine) {
  float const angle = std::acos(cosine);
  optics::DichroicAngle const* below = optics.angles + surface.first_angle;
  optics::DichroicAngle const* const last = below + surface.angles - 1;
  while (below < last && below[1].angle <= angle) ++below;
  optics::DichroicAngle const* const above = below < last ? below + 1 : last;
  float const share =
      below < last ? kodet::max(angle - below->angle, 0.0F) / (above->angle - below->angle) : 0;
  optics::Values const a = optics.at(below->table, wavelength);
  optics::Values const b = optics.at(above->table, wavelength);
  float const reflect = a.a + share * (b.a - a.a);
  float const transmit = a.b + share * (b.b - a.b);
  return {0, kodet::max(1 - reflect - transmit, 0.0F), 0, 0, reflect};
}

KODET_FUNCTION SurfaceOdds film_odds(float reflected, float transmitted, float detect, float diffuse,
                                     bool transmissive) {
  float const absorbed = kodet::max(1 - reflected - transmitted, 0.0F);
  return {absorbed * detect, absorbed * (1 - detect) + (transmissive ? 0 : transmitted), 0,
          reflected * diffuse, reflected * (1 - diffuse)};
}

template <class Node>
KODET_FUNCTION std::int32_t channel_of(SceneRef<Node> const& scene, Face const& face) {
  return scene.optics.channels[scene.tree.placement(face.slot, face.instance)];
}

/// Applies the boundary's surface, and Fresnel's laws to what passes it. `near_index` is the refractive
/// index that the photon comes from. `Plain` promises that the scene has only plain surfaces.
template <bool Plain, class Node>
KODET_FUNCTION Side meet_boundary(SceneRef<Node> const& scene, Boundary const& boundary, float near_index,
                                  bool weighted, Uniforms const& u, RandomStream const& random,
                                  Photon& photon) {
  using optics::SurfaceModel;
  optics::Optics const& optics = scene.optics;
  Face const& face = boundary.face;
  float const far_index = face.far_medium == face.near_medium
                              ? near_index
                              : optics.refractive_index(face.far_medium, photon.wavelength);
  if (!Plain && face.surface != optics::no_surface &&
      optics.surfaces[face.surface].model >= SurfaceModel::geant4) {
    Departure const after =
        meet_geant4_surface(optics.tables(), optics.surfaces + face.surface,
                            {face.normal, near_index, far_index, face.near_medium == face.far_medium,
                             boundary.more_surfaces, weighted},
                            Wave::of(photon), photon.wavelength, u, Dice::for_step(random, photon.steps));
    after.wave.give_to(photon);
    photon.flags |= after.flags;
    if ((after.flags & flag::detected) != 0) photon.channel = channel_of(scene, face);
    return after.side;
  }
  Vec3f const s = unit_across(photon.direction, cross(photon.direction, face.normal));
  Coherency const field = field_of(photon, s);

  BoundaryResponse response{ideal_conductor(), {}};
  Outcome outcome = Outcome::pass;
  bool is_film = false;
  if (face.surface != optics::no_surface) {
    optics::SurfaceRecord const& surface = optics.surfaces[face.surface];
    SurfaceOdds odds;
    if (!Plain && surface.model == SurfaceModel::dichroic) {
      odds = dichroic_odds(optics, surface, photon.wavelength, face.cosine);
    } else {
      optics::Values const v = optics.at(read_only(surface.table), photon.wavelength);
      odds = surface.model == SurfaceModel::wls ? SurfaceOdds{0, v.a * (1 - v.b), v.a * v.b, v.c, v.d}
                                                : SurfaceOdds{v.a, v.b, 0, v.c, v.d};
      is_film = !Plain && surface.model == SurfaceModel::thin_film;
      if (is_film) {
        response = film_response(near_index, {v.a, v.b}, far_index, surface.thickness / photon.wavelength,
                                 face.cosine);
        odds = film_odds((field * response.reflected).intensity(), (field * response.transmitted).intensity(),
                         v.c, v.d, surface.transmissive);
      }
    }
    outcome = choose(odds, u.a, weighted, photon.weight);
  }

  if (near_index < 0 || (far_index < 0 && outcome == Outcome::pass && !boundary.more_surfaces))
    outcome = Outcome::absorb;

  if (outcome == Outcome::detect || outcome == Outcome::absorb) {
    photon.flags |= outcome == Outcome::detect ? flag::detected : flag::surface_absorbed;
    if (outcome == Outcome::detect) photon.channel = channel_of(scene, face);
    return Side::near;
  }
  if (outcome == Outcome::diffuse || outcome == Outcome::reemit) {
    bool const diffuse = outcome == Outcome::diffuse;
    float const cosine = diffuse ? std::sqrt(u.b) : 2 * u.b - 1;
    depolarize(photon, random_on_cone(face.normal, cosine, u.c), u.d);
    photon.flags |= diffuse ? flag::reflected_diffuse : flag::surface_reemitted;
    if (!diffuse) {
      float const quantile = random.draw(purpose::emission, photon.steps).a;
      photon.wavelength =
          optics.surfaces[face.surface].emission_spectrum.sample(optics.distributions, quantile);
    }
    return cosine >= 0 ? Side::near : boundary.more_surfaces ? Side::next_surface : Side::far;
  }

  float const ratio = near_index / far_index;
  if (outcome == Outcome::pass) {
    if (boundary.more_surfaces) return Side::next_surface;
    if (!is_film) {
      if (near_index == far_index) {
        photon.flags |= flag::transmitted;
        return Side::far;
      }
      response = fresnel_response(ratio, face.cosine);
      float const reflected = (field * response.reflected).intensity();
      if (u.b * (reflected + (field * response.transmitted).intensity()) < reflected)
        outcome = Outcome::specular;
    }
  }
  bool const reflects = outcome == Outcome::specular;
  Vec3f const direction = reflects ? reflected_direction(photon.direction, face.normal, face.cosine)
                                   : refracted_direction(photon.direction, face.normal, face.cosine, ratio);
  set_field(photon, renormalized(direction), s,
            field * (reflects ? response.reflected : response.transmitted));
  photon.flags |= reflects ? flag::reflected_specular : flag::transmitted;
  return reflects ? Side::near : Side::far;
}

}  // namespace kodet
