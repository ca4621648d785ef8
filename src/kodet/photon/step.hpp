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

KODET_FUNCTION Flight natural_flight(Bulk const& bulk, RandomStream const& random, std::uint32_t step) {
  // No draw could end a flight within any scene.
  if (bulk.scattering_length > 1e25F && bulk.absorption_rate < 1e-25F) return {};
  Uniforms const u = random.draw(purpose::flight, step);
  return flight_of(bulk, -std::log(u.a), -std::log(u.b));
}

/// A first flight that scatters within `room`, or does not, as demanded. The weight pays for the demand.
KODET_FUNCTION Flight biased_flight(Bulk const& bulk, RandomStream const& random, FirstScatter demand,
                                    float room, float& weight) {
  Uniforms const u = random.draw(purpose::flight, 0);
  float const depth_ahead = room / bulk.scattering_length;
  bool const forbidden = demand == FirstScatter::forbidden;
  float const chance = forbidden ? std::exp(-depth_ahead) : -std::expm1(-depth_ahead);
  weight *= chance;
  float const depth =
      forbidden ? infinity : kodet::min(-std::log1p(-u.a * chance), depth_ahead * (1 - 0x1p-20F));
  return flight_of(bulk, depth, -std::log(u.b));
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

/// Takes the step that step() would, if it begins and ends in the scene's hollow, and says whether it did.
template <class Node>
KODET_FUNCTION bool step_in_hollow(SceneRef<Node> const& scene, TransportOptions const& options,
                                   Traveller& traveller) {
  Photon& photon = traveller.photon;
  float const room = scene.tree.frame.hollow.exit_distance(photon.position, photon.direction);
  if (room == 0 || scene.hollow_medium == unknown_medium || is_biased(options, photon)) return false;
  photon.medium = scene.hollow_medium;

  RandomStream const random = traveller.random(options);
  Bulk const bulk = bulk_at(scene.optics, photon.medium, photon.wavelength, options.weighted);
  Flight const flight = natural_flight(bulk, random, photon.steps);
  if (flight.distance >= room) return false;
  fly(photon, bulk, flight.distance);
  end_flight_in_bulk(scene.optics, bulk, flight, random.draw(purpose::interaction, photon.steps), random,
                     photon);
  play_roulette(options, random, photon);
  return true;
}

/// Moves a live photon to its next interaction and applies that. For `Plain`, see meet_boundary().
template <bool Plain, class Node>
KODET_FUNCTION void step(SceneRef<Node> const& scene, TransportOptions const& options, Traveller& traveller) {
  Photon& photon = traveller.photon;
  RandomStream const random = traveller.random(options);
  bool const biased = is_biased(options, photon);

  // The free path comes first, so that the search can stop there.
  Bulk bulk{};
  Flight flight;
  if (photon.medium != unknown_medium) {
    bulk = bulk_at(scene.optics, photon.medium, photon.wavelength, options.weighted);
    if (!biased) flight = natural_flight(bulk, random, photon.steps);
  }
  NearestAndNeighbours search{flight.distance};
  bvh::traverse(scene.tree, photon.position, photon.direction, search, traveller.instance);
  if (search.nearest.instance != bvh::none) traveller.instance = search.nearest.instance;

  Boundary boundary;
  if (search.crowded) {
    CrowdedBoundary const resolved =
        resolve_crowded(scene.tree, scene.optics.parts, photon.position, photon.direction, photon.medium,
                        traveller.layer, random, photon.steps);
    if (resolved.direction == Vec3f{}) {
      photon.flags |= flag::unfinished;
      return;
    }
    boundary = resolved.boundary;
    photon.direction = resolved.direction;
    photon.polarization = unit_across(photon.direction, photon.polarization);
  } else if (search.nearest.slot != bvh::none) {
    Face const face = face_at(scene.tree, scene.optics.parts, search.nearest.slot, search.nearest.instance,
                              photon.direction);
    boundary = boundary_between(scene.tree.frame, face, search.nearest.distance, search.nearest.distance);
  }

  // The face ahead has the last word, which also mends the medium after a pinhole in a mesh.
  std::uint32_t const medium = boundary.found()                  ? boundary.face.near_medium
                               : photon.medium != unknown_medium ? photon.medium
                                                                 : scene.optics.world;
  if (medium != photon.medium) {
    photon.medium = medium;
    bulk = bulk_at(scene.optics, medium, photon.wavelength, options.weighted);
    flight = natural_flight(bulk, random, photon.steps);
  }

  Vec3d const direction(photon.direction);
  double const room =
      boundary.found() ? boundary.stop : scene.tree.frame.bounds.exit_distance(photon.position, direction);
  if (biased)
    flight = biased_flight(bulk, random, options.first_scatter, static_cast<float>(room), photon.weight);
  bool const in_bulk = flight.distance < room;
  fly(photon, bulk, in_bulk ? flight.distance : room);

  Uniforms const u = random.draw(purpose::interaction, photon.steps);
  Side side = Side::near;
  if (in_bulk) {
    end_flight_in_bulk(scene.optics, bulk, flight, u, random, photon);
  } else if (boundary.found()) {
    side = meet_boundary<Plain>(scene, boundary, bulk.refractive_index, options.weighted, u, random, photon);
  } else {
    photon.flags |= flag::escaped;
  }
  if (side == Side::far) {
    photon.position = photon.position + double{boundary.depth} * direction;
    photon.medium = boundary.face.far_medium;
  }
  traveller.layer = side == Side::next_surface ? traveller.layer + 1 : 0;
  play_roulette(options, random, photon);
}

}  // namespace kodet
