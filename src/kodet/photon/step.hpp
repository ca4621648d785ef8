#pragma once

#include <kodet/photon/bulk.hpp>
#include <kodet/photon/crowded_boundary.hpp>
#include <kodet/photon/material.hpp>
#include <kodet/photon/surface_physics.hpp>
#include <kodet/photon/transport_options.hpp>

namespace kodet {

/// A photon in flight.
struct Traveller {
  Photon photon;
  std::uint32_t index = 0;             ///< In its batch.
  int layer = 0;                       ///< How many surfaces of the boundary ahead it has passed.
  std::uint32_t instance = bvh::none;  ///< The last one that it met. It only speeds up the search.

  KODET_FUNCTION RandomStream random(TransportOptions const& options) const {
    return {options.seed, photon.event, options.first_photon + index};
  }

  /// The numbers that most steps can do with.
  KODET_FUNCTION FiveUniforms draw(TransportOptions const& options) const {
    return random(options).draw_five(purpose::interaction, photon.steps);
  }
};

/// Makes the direction and the polarisation unit vectors at right angles, or ends an unusable photon.
KODET_FUNCTION void prepare(Photon& photon, RandomStream const& random, std::uint32_t materials) {
  float const size = dot(photon.direction, photon.direction);
  float const field_size = dot(photon.polarization, photon.polarization);
  float const others =
      photon.time + photon.wavelength + photon.weight + field_size + size + length(Vec3f(photon.position));
  if (!(std::isfinite(others) && size > 1e-30F && photon.wavelength > 0 && photon.weight >= 0 &&
        photon.weight <= max_weight && std::fabs(photon.circular) <= 1 &&
        (photon.medium < materials || photon.medium == unknown_medium))) {
    photon.flags |= flag::unfinished | flag::invalid;
    return;
  }
  photon.direction = normalized(photon.direction);
  photon.polarization = field_size > 1e-30F
                            ? unit_across(photon.direction, normalized(photon.polarization))
                            : random_across(photon.direction, random.draw(purpose::polarization, 0).a);
}

KODET_FUNCTION bool is_biased(TransportOptions const& options, Photon const& photon) {
  return options.first_scatter != FirstScatter::natural && photon.steps == 0;
}

KODET_FUNCTION void fly(Photon& photon, Bulk const& bulk, double distance) {
  photon.position = photon.position + distance * Vec3d(photon.direction);
  photon.time += static_cast<float>(distance) * bulk.group_index * static_cast<float>(1 / speed_of_light);
  if (bulk.fading_rate > 0) photon.weight *= std::exp(-bulk.fading_rate * static_cast<float>(distance));
}

KODET_FUNCTION void play_roulette(TransportOptions const& options, RandomStream const& random,
                                  Photon& photon) {
  if (!options.weighted || !photon.alive() || photon.weight >= options.roulette_weight) return;
  bool const survives =
      random.draw(purpose::flight, photon.steps).c * options.roulette_weight < photon.weight;
  photon.weight = survives ? options.roulette_weight : 0;
  if (!survives) photon.flags |= flag::bulk_absorbed;
}

/// What a photon would meet in an endless medium. It comes before the search, which can then stop there.
struct Outlook {
  Bulk bulk{};
  Flight flight;
};

KODET_FUNCTION Outlook outlook_of(optics::Optics const& optics, TransportOptions const& options,
                                  Photon const& photon, FiveUniforms const& u) {
  if (photon.medium == unknown_medium) return {};
  Bulk const bulk = bulk_at(optics, photon.medium, photon.wavelength, options.weighted);
  return {bulk, is_biased(options, photon) ? Flight{} : natural_flight(bulk, u)};
}

/// How far the photon stays in the scene's hollow. One that starts there learns its medium.
template <class Node>
KODET_FUNCTION float enter_hollow(SceneRef<Node> const& scene, Photon& photon) {
  float const room = scene.tree.frame.hollow.exit_distance(photon.position, photon.direction);
  if (room == 0 || scene.hollow_medium == unknown_medium) return 0;
  photon.medium = scene.hollow_medium;
  return room;
}

/// Takes the step that step() would, if it begins and ends in the scene's hollow, and says whether it did.
template <class Node>
KODET_FUNCTION bool step_in_hollow(SceneRef<Node> const& scene, TransportOptions const& options,
                                   Traveller& traveller) {
  Photon& photon = traveller.photon;
  float const room = enter_hollow(scene, photon);
  if (room == 0) return false;
  FiveUniforms const u = traveller.draw(options);
  auto const [bulk, flight] = outlook_of(scene.optics, options, photon, u);
  if (flight.distance >= room) return false;
  fly(photon, bulk, flight.distance);
  end_flight_in_bulk(scene.optics, bulk, flight, u, traveller.random(options), photon);
  play_roulette(options, traveller.random(options), photon);
  return true;
}

/// The boundary that a finished search has found, if any. Where none can be made out, the photon ends.
template <class Node>
KODET_FUNCTION Boundary boundary_ahead(SceneRef<Node> const& scene, TransportOptions const& options,
                                       NearestAndNeighbours const& search, Traveller& traveller) {
  Photon& photon = traveller.photon;
  if (search.count == 0) return {};
  bvh::Crossing const nearest = search.crossings[0];
  if (nearest.instance != bvh::none) traveller.instance = nearest.instance;
  if (search.count == 1) {
    return boundary_between(
        scene.tree.frame,
        face_at(scene.tree, scene.optics.parts, nearest.slot, nearest.instance, photon.direction),
        nearest.distance, nearest.distance);
  }
  CrowdedBoundary const resolved = resolve_crowded(
      scene.tree, scene.optics.parts, {photon.position, photon.direction, photon.medium, traveller.layer},
      search, traveller.random(options), photon.steps);
  if (resolved.direction == Vec3f{}) {
    photon.flags |= flag::unfinished;
  } else {
    photon.direction = resolved.direction;
    photon.polarization = unit_across(photon.direction, photon.polarization);
  }
  return resolved.boundary;
}

/// Moves the photon to the boundary or to the end of its flight, and says whether that is the boundary.
template <class Node>
KODET_FUNCTION bool reach(SceneRef<Node> const& scene, TransportOptions const& options,
                          Boundary const& boundary, FiveUniforms const& u, Outlook& outlook,
                          Traveller& traveller) {
  Photon& photon = traveller.photon;
  // The face ahead has the last word, which also mends the medium after a pinhole in a mesh.
  std::uint32_t const medium = boundary.found()                  ? boundary.face.near_medium
                               : photon.medium != unknown_medium ? photon.medium
                                                                 : scene.optics.world;
  if (medium != photon.medium) {
    photon.medium = medium;
    outlook = outlook_of(scene.optics, options, photon, u);
  }
  double const room = boundary.found()
                          ? boundary.stop
                          : scene.tree.frame.bounds.exit_distance(photon.position, Vec3d(photon.direction));
  if (is_biased(options, photon)) {
    outlook.flight = biased_flight(outlook.bulk, traveller.random(options).draw(purpose::flight, 0),
                                   options.first_scatter == FirstScatter::forbidden, static_cast<float>(room),
                                   photon.weight);
  }
  bool const in_bulk = outlook.flight.distance < room;
  fly(photon, outlook.bulk, in_bulk ? outlook.flight.distance : room);
  return !in_bulk;
}

/// Applies what the photon has reached. For `Plain`, see meet_boundary().
template <bool Plain, class Node>
KODET_FUNCTION void interact(SceneRef<Node> const& scene, TransportOptions const& options,
                             Boundary const& boundary, bool at_boundary, Uniforms const& u,
                             Outlook const& outlook, Traveller& traveller) {
  Photon& photon = traveller.photon;
  RandomStream const random = traveller.random(options);
  Vec3f const direction = photon.direction;
  Side side = Side::near;
  if (!at_boundary) {
    end_flight_in_bulk(scene.optics, outlook.bulk, outlook.flight, u, random, photon);
  } else if (boundary.found()) {
    side = meet_boundary<Plain>(scene, boundary, outlook.bulk.refractive_index, options.weighted, u, random,
                                photon);
  } else {
    photon.flags |= flag::escaped;
  }
  if (side == Side::far) {
    photon.position = photon.position + double{boundary.depth} * Vec3d(direction);
    photon.medium = boundary.face.far_medium;
  }
  traveller.layer = side == Side::next_surface ? traveller.layer + 1 : 0;
  play_roulette(options, random, photon);
}

/// Moves a live photon to its next interaction and applies that. A CPU takes the same stages in groups.
template <bool Plain, class Node>
KODET_FUNCTION void step(SceneRef<Node> const& scene, TransportOptions const& options, Traveller& traveller) {
  Photon& photon = traveller.photon;
  FiveUniforms const u = traveller.draw(options);
  Outlook outlook = outlook_of(scene.optics, options, photon, u);
  bvh::Crossing crossings[max_touching];
  NearestAndNeighbours search{outlook.flight.distance, crossings};
  bvh::traverse(scene.tree, photon.position, photon.direction, search, traveller.instance);
  Boundary const boundary = boundary_ahead(scene, options, search, traveller);
  if (!photon.alive()) return;
  bool const at_boundary = reach(scene, options, boundary, u, outlook, traveller);
  interact<Plain>(scene, options, boundary, at_boundary, u, outlook, traveller);
}

}  // namespace kodet
