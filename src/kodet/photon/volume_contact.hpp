#pragma once

#include <kodet/backends/loop_hints.hpp>
#include <kodet/photon/boundary.hpp>

namespace kodet {
namespace detail {

/// Of the touching faces that a ray crosses in one sense, those of the deepest and the shallowest volume.
struct NestedFaces {
  struct Level {
    std::uint32_t depth, volume;
    Face face;
  };
  bool any = false;
  Level deepest{}, shallowest{};

  KODET_FUNCTION void add(Level const& level) {
    if (!any || level.depth > deepest.depth) deepest = level;
    if (!any || level.depth < shallowest.depth) shallowest = level;
    any = true;
  }
};

/// A bit for each crossing that another undoes: the two sides of a film or a crack within one copy, such as
/// Boolean operations leave.
template <class Node>
KODET_FUNCTION std::uint32_t undone_crossings(bvh::Tree<Node> const& tree, optics::Parts const& parts,
                                              bvh::Crossing const* crossings, int count, Vec3f direction) {
  std::uint32_t leaving = 0;
  std::uint32_t undone = 0;
  KODET_GPU_UNROLL(1)
  for (int i = 0; i < count; ++i) {
    bvh::Crossing const& own = crossings[i];
    leaving |= (face_at(tree, parts, own.slot, own.instance, direction).from_inside ? 1U : 0U) << i;
    KODET_GPU_UNROLL(1)
    for (int j = 0; j < i; ++j) {
      bvh::Crossing const& other = crossings[j];
      if ((undone >> j & 1) == 0 && (leaving >> j & 1) != (leaving >> i & 1) &&
          tree.triangles[other.slot].part == tree.triangles[own.slot].part &&
          tree.placement(other.slot, other.instance) == tree.placement(own.slot, own.instance)) {
        undone |= 1U << i | 1U << j;
        break;
      }
    }
  }
  return undone;
}

}  // namespace detail

/// Makes `boundary` lead from the innermost volume that touching faces leave to the innermost that they
/// enter. It stays as it is if a face bounds no volume. Returns false if the faces undo each other, so that
/// there is no boundary.
template <class Node>
KODET_FUNCTION bool join_volumes(bvh::Tree<Node> const& tree, optics::Parts const& parts,
                                 bvh::Crossing const* crossings, int count, Vec3f direction,
                                 Boundary& boundary) {
  std::uint32_t const undone = detail::undone_crossings(tree, parts, crossings, count, direction);
  detail::NestedFaces left;
  detail::NestedFaces entered;
  KODET_GPU_UNROLL(1)
  for (int i = 0; i < count; ++i) {
    Face const face = face_at(tree, parts, crossings[i].slot, crossings[i].instance, direction);
    std::uint32_t const volume = parts.volume_of[tree.triangles[face.slot].part];
    if (volume == optics::no_volume) return true;
    if ((undone >> i & 1) == 0)
      (face.from_inside ? left : entered).add({parts.volumes[volume].depth, volume, face});
  }

  if (!left.any && !entered.any) return false;

  Face& joint = boundary.face;
  boundary.more_surfaces = false;
  std::uint32_t const from = left.any ? left.deepest.volume : parts.volumes[entered.shallowest.volume].mother;
  std::uint32_t const into =
      entered.any ? entered.deepest.volume : parts.volumes[left.shallowest.volume].mother;
  joint.surface = optics::surface_between(parts, from, into);
  joint.near_medium = (left.any ? left.deepest : entered.shallowest).face.near_medium;
  Face const& last = (entered.any ? entered.deepest : left.shallowest).face;
  joint.far_medium = last.far_medium;
  joint.slot = last.slot;
  joint.instance = last.instance;
  return true;
}

}  // namespace kodet
