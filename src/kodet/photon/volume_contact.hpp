#pragma once

#include <kodet/backends/loop_hints.hpp>
#include <kodet/photon/boundary.hpp>

namespace kodet {
namespace detail {

/// Of the touching faces that a ray crosses in one sense, those of the deepest and the shallowest volume.
struct NestedFaces {
  struct Level {
    std::uint32_t depth, volume;
    int face;
  };
  bool any = false;
  Level deepest{}, shallowest{};

  KODET_FUNCTION void add(Level const& level) {
    if (!any || level.depth > deepest.depth) deepest = level;
    if (!any || level.depth < shallowest.depth) shallowest = level;
    any = true;
  }
};

/// A bit for each face that another undoes: the two sides of a film or a crack within one copy, such as
/// Boolean operations leave.
template <class Node>
KODET_FUNCTION std::uint32_t undone_faces(bvh::Tree<Node> const& tree, Face const* faces, int count) {
  std::uint32_t undone = 0;
  KODET_GPU_UNROLL(1)
  for (int i = 1; i < count; ++i) {
    Face const& own = faces[i];
    KODET_GPU_UNROLL(1)
    for (int j = 0; j < i; ++j) {
      Face const& other = faces[j];
      if ((undone >> j & 1) == 0 && other.from_inside != own.from_inside &&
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

/// Whether each face bounds a volume.
template <class Node>
KODET_FUNCTION bool bound_volumes(bvh::Tree<Node> const& tree, optics::Parts const& parts, Face const* faces,
                                  int count) {
  bool all = parts.has_volumes();
  KODET_GPU_UNROLL(1)
  for (int i = 0; i < count && all; ++i)
    all = parts.volume_of[tree.triangles[faces[i].slot].part] != optics::no_volume;
  return all;
}

/// Makes `joint` lead from the innermost volume that touching faces leave to the innermost that they enter.
/// Returns false if the faces undo each other, so that there is no boundary.
template <class Node>
KODET_FUNCTION bool join_volumes(bvh::Tree<Node> const& tree, optics::Parts const& parts, Face const* faces,
                                 int count, Face& joint) {
  std::uint32_t const undone = detail::undone_faces(tree, faces, count);
  detail::NestedFaces left;
  detail::NestedFaces entered;
  KODET_GPU_UNROLL(1)
  for (int i = 0; i < count; ++i) {
    if ((undone >> i & 1) != 0) continue;
    std::uint32_t const volume = parts.volume_of[tree.triangles[faces[i].slot].part];
    detail::NestedFaces::Level const level{parts.volumes[volume].depth, volume, i};
    if (faces[i].from_inside) {
      left.add(level);
    } else {
      entered.add(level);
    }
  }
  if (!left.any && !entered.any) return false;

  std::uint32_t const from = left.any ? left.deepest.volume : parts.volumes[entered.shallowest.volume].mother;
  std::uint32_t const into =
      entered.any ? entered.deepest.volume : parts.volumes[left.shallowest.volume].mother;
  joint.surface = optics::surface_between(parts, from, into);
  joint.near_medium = faces[left.any ? left.deepest.face : entered.shallowest.face].near_medium;
  Face const& last = faces[entered.any ? entered.deepest.face : left.shallowest.face];
  joint.far_medium = last.far_medium;
  joint.slot = last.slot;
  joint.instance = last.instance;
  return true;
}

}  // namespace kodet
