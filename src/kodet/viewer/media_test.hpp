#pragma once

#include <kodet/photon/crowded_boundary.hpp>
#include <kodet/viewer/probe.hpp>

namespace kodet::viewer {

/// Asks the faces on either side of a point which material it lies in, reading them as photons do.
template <class Node>
struct MediaTest {
  SceneRef<Node> scene;

  KODET_FUNCTION Finding operator()(FaceProbe const& probe, RandomStream const& random) const {
    Sight ahead = look(probe.point, probe.direction, unknown_medium, random);
    Sight const behind = look(probe.point, -probe.direction, ahead.medium, random);
    if (ahead.crowded && ahead.medium != behind.medium)
      ahead = look(probe.point, probe.direction, behind.medium, random);
    if (ahead.unsure || behind.unsure) return {};

    Finding finding;
    if (ahead.medium != behind.medium) {
      finding = diagnose(probe.point, ahead, behind);
    } else if (ahead.crowded) {
      finding = find_duplicate(probe.point, ahead.direction);
    }
    // Between faces that touch, rounding decides the order, and no photon ever stops there.
    if (finding.kind == FaultKind::none || look(probe.point, probe.normal, ahead.medium, random).unsure ||
        look(probe.point, -probe.normal, ahead.medium, random).unsure) {
      return {};
    }
    return finding;
  }

  struct Sight {
    Vec3f direction;
    double distance = infinity;
    Face face{};
    std::uint32_t medium = 0;
    bool crowded = false;
    bool unsure = false;  ///< The point touches the face, or no boundary could be made out.

    KODET_FUNCTION bool found() const { return distance < infinity; }
  };

  KODET_COLD_FUNCTION Sight look(Vec3d point, Vec3f direction, std::uint32_t believed,
                                 RandomStream random) const {
    bvh::Crossing crossings[max_touching];
    crossings[0] = {infinity, 0, bvh::none, bvh::none};
    NearestAndNeighbours search{infinity, crossings};
    bvh::traverse(scene.tree, point, direction, search);
    bvh::Crossing const nearest = crossings[0];
    Sight sight{direction,          nearest.distance, {},
                scene.optics.world, search.count > 1, nearest.distance <= 2 * nearest.contact};
    if (sight.crowded) {
      CrowdedBoundary const resolved =
          resolve_crowded(scene.tree, scene.optics.parts, {point, direction, believed}, search, random, 0);
      sight.direction = resolved.direction;
      sight.distance = resolved.boundary.stop;
      sight.face = resolved.boundary.face;
      sight.unsure |= resolved.direction == Vec3f{};
    } else if (sight.found()) {
      sight.face = face_at(scene.tree, scene.optics.parts, nearest.slot, nearest.instance, direction);
    }
    if (sight.found()) sight.medium = sight.face.near_medium;
    return sight;
  }

  /// Counts the passages of a whole line into and out of one material of one copy.
  struct Passages {
    SceneRef<Node> const& scene;
    Vec3f direction;
    std::uint32_t copy, material;
    float limit = infinity;
    int entries = 0, exits = 0;
    double first_entry = infinity, first_exit = infinity;

    KODET_FUNCTION void add(bvh::Crossing const& crossing) {
      if (scene.tree.placement(crossing.slot, crossing.instance) != copy) return;
      Face const face = face_at(scene.tree, scene.optics.parts, crossing.slot, crossing.instance, direction);
      if (face.near_medium == face.far_medium) return;
      if (face.far_medium == material) {
        ++entries;
        first_entry = kodet::min(first_entry, crossing.distance);
      } else if (face.near_medium == material) {
        ++exits;
        first_exit = kodet::min(first_exit, crossing.distance);
      }
    }
  };

  /// What is wrong with the seen solid by itself: a line must enter it first, and leave as often as it
  /// enters.
  KODET_COLD_FUNCTION FaultKind fault_of_solid(Vec3d point, Sight const& sight) const {
    Face const& face = sight.face;
    if (!sight.found() || face.near_medium == face.far_medium) return FaultKind::none;
    Passages passages{scene, sight.direction, scene.tree.placement(face.slot, face.instance),
                      scene.optics.parts[scene.tree.triangles[face.slot].part].inside};
    double const run_up = 2 * length(scene.tree.frame.bounds.size());
    bvh::traverse(scene.tree, point - run_up * Vec3d(sight.direction), sight.direction, passages);
    if ((passages.entries + passages.exits) % 2 != 0) return FaultKind::hole;
    return passages.entries != passages.exits || passages.first_exit < passages.first_entry
               ? FaultKind::flipped
               : FaultKind::none;
  }

  KODET_FUNCTION Witness witness(Vec3d position, Face const& face) const {
    return {position, scene.tree.placement(face.slot, face.instance), scene.tree.sources[face.slot].part,
            face.near_medium};
  }

  KODET_FUNCTION Witness witness(Vec3d point, Sight const& sight) const {
    Vec3d const direction(sight.direction);
    if (sight.found()) return witness(point + sight.distance * direction, sight.face);
    return {point + scene.tree.frame.bounds.exit_distance(point, direction) * direction, Witness::world, 0,
            sight.medium};
  }

  KODET_FUNCTION Finding diagnose(Vec3d point, Sight const& ahead, Sight const& behind) const {
    Witness const front = witness(point, ahead);
    Witness const back = witness(point, behind);
    FaultKind const in_front = fault_of_solid(point, ahead);
    FaultKind const at_back = fault_of_solid(point, behind);
    if (at_back != FaultKind::none && (in_front == FaultKind::none || behind.face.from_inside))
      return {at_back, back, front};
    if (in_front != FaultKind::none) return {in_front, front, back};
    if (!ahead.found()) return {FaultKind::outside, back, front};
    return {behind.found() ? FaultKind::overlap : FaultKind::outside, front, back};
  }

  /// Faces that touch lead from one material to the next. Two that lead out of the same one do not.
  KODET_COLD_FUNCTION Finding find_duplicate(Vec3d point, Vec3f direction) const {
    bvh::Crossing crossings[max_touching];
    detail::NearestFew nearest{crossings};
    bvh::traverse(scene.tree, point, direction, nearest);
    for (int i = 1; i < nearest.count; ++i) {
      for (int j = 0; j < i; ++j) {
        bvh::Crossing const a = nearest.crossings[j];
        bvh::Crossing const b = nearest.crossings[i];
        if (b.distance - a.distance > kodet::max(a.contact, b.contact)) continue;
        Face const first = face_at(scene.tree, scene.optics.parts, a.slot, a.instance, direction);
        Face const second = face_at(scene.tree, scene.optics.parts, b.slot, b.instance, direction);
        Vec3d const position = point + a.distance * Vec3d(direction);
        Finding const finding{FaultKind::duplicate, witness(position, first), witness(position, second)};
        if (compete(first, second, finding)) return finding;
      }
    }
    return {};
  }

  KODET_FUNCTION bool compete(Face const& a, Face const& b, Finding const& pair) const {
    if (pair.culprit.copy == pair.other.copy || a.from_inside != b.from_inside ||
        a.near_medium != b.near_medium)
      return false;
    if (a.near_medium != a.far_medium) return b.near_medium != b.far_medium;
    return b.near_medium == b.far_medium && a.surface != optics::no_surface && a.surface == b.surface &&
           scene.optics.channels[pair.culprit.copy] != scene.optics.channels[pair.other.copy];
  }
};

}  // namespace kodet::viewer
