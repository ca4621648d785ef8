#pragma once

#include <kodet/backends/loop_hints.hpp>
#include <kodet/photon/scene_ref.hpp>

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

}  // namespace detail

/// Makes `joint` the one boundary from the innermost volume that touching faces leave to the innermost that
/// they enter. Returns false if a face bounds no volume, or if one is too thin to tell its two sides apart.
template <class Node>
KODET_FUNCTION bool join_volumes(bvh::Tree<Node> const& tree, optics::Parts const& parts,
                                 bvh::Crossing const* crossings, int count, Vec3f direction, Face& joint) {
  detail::NestedFaces left;
  detail::NestedFaces entered;
  std::uint32_t leaving = 0;  // A bit for each crossing.
  KODET_GPU_UNROLL(1)
  for (int i = 0; i < count; ++i) {
    Face const face = face_at(tree, parts, crossings[i].slot, crossings[i].instance, direction);
    std::uint32_t const volume = parts.volume_of[tree.triangles[face.slot].part];
    if (volume == optics::no_volume) return false;
    KODET_GPU_UNROLL(1)
    for (int j = 0; j < i; ++j) {
      bvh::Crossing const& other = crossings[j];
      if (((leaving >> j & 1) != 0) != face.from_inside &&
          parts.volume_of[tree.triangles[other.slot].part] == volume &&
          tree.placement(other.slot, other.instance) == tree.placement(face.slot, face.instance))
        return false;
    }
    leaving |= (face.from_inside ? 1U : 0U) << i;
    (face.from_inside ? left : entered).add({parts.volumes[volume].depth, volume, face});
  }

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
