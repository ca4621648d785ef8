#pragma once

#include <kodet/backends/loop_hints.hpp>
#include <kodet/core/random.hpp>
#include <kodet/photon/boundary.hpp>
#include <kodet/photon/directions.hpp>
#include <kodet/photon/photon.hpp>
#include <kodet/photon/volume_contact.hpp>

// The rare case in which a ray meets several faces at once: at an edge, or where solids touch.
namespace kodet {

struct CrowdedBoundary {
  Boundary boundary;
  Vec3f direction;  ///< The ray's direction, which was turned off any edge; 0 if that failed.
};

namespace detail {

inline constexpr int max_touching = 12;

/// The nearest crossings beyond `from`, in order.
struct NearestFew {
  double from = 0;
  float limit = infinity;
  int count = 0;
  bvh::Crossing crossings[max_touching];

  KODET_FUNCTION void add(bvh::Crossing const& crossing) {
    if (crossing.distance <= from) return;
    limit = kodet::min(limit, bvh::upper_bound(crossing.distance + 2 * crossing.contact));
    if (count == max_touching && crossing.distance >= crossings[count - 1].distance) return;
    count = kodet::min(count + 1, max_touching);
    int place = count - 1;
    for (; place > 0 && crossings[place - 1].distance > crossing.distance; --place)
      crossings[place] = crossings[place - 1];
    crossings[place] = crossing;
  }
};

/// Faces that lie on one another. Their distances differ only by rounding, so their media order them.
struct FaceStack {
  int count = 0;
  Face faces[max_touching];

  KODET_FUNCTION void add(Face const& face) {
    for (int i = 0; i < count; ++i) {
      Face const& other = faces[i];
      if (other.near_medium == face.near_medium && other.far_medium == face.far_medium &&
          other.surface == face.surface)
        return;
    }
    faces[count++] = face;
  }

  /// Sheets come first, then the faces of solids that the ray leaves, then those of solids it enters.
  KODET_FUNCTION static int precedence(Face const& face) {
    return face.near_medium == face.far_medium ? 0 : face.from_inside ? 1 : 2;
  }

  KODET_FUNCTION std::uint32_t first_medium(std::uint32_t believed) const {
    int best = 0;
    int best_rank = 6;
    for (int i = 0; i < count; ++i) {
      if (faces[i].near_medium == believed) return believed;
      bool follows_another = false;
      for (int j = 0; j < count; ++j)
        follows_another |= precedence(faces[j]) > 0 && faces[j].far_medium == faces[i].near_medium;
      int const rank = (follows_another ? 3 : 0) + (precedence(faces[i]) + 2) % 3;
      if (rank < best_rank) {
        best = i;
        best_rank = rank;
      }
    }
    return faces[best].near_medium;
  }

  /// Goes through the faces from medium to medium, and gives `boundary` the surface number `layer`.
  KODET_FUNCTION void walk(std::uint32_t believed, int layer, Boundary& boundary) {
    std::uint32_t medium = boundary.face.near_medium = first_medium(believed);
    boundary.face.surface = optics::no_surface;
    for (int surfaces = 0; count > 0;) {
      int next = 0;
      int next_rank = 6;
      for (int i = 0; i < count; ++i) {
        int const rank = (faces[i].near_medium == medium ? 0 : 3) + precedence(faces[i]);
        if (rank < next_rank) {
          next = i;
          next_rank = rank;
        }
      }
      Face const face = faces[next];
      faces[next] = faces[--count];
      if (face.near_medium == medium) medium = face.far_medium;
      if (face.surface == optics::no_surface) continue;
      if (surfaces == layer) {
        boundary.face.surface = face.surface;
        boundary.face.slot = face.slot;
        boundary.face.instance = face.instance;
      }
      boundary.more_surfaces = surfaces++ > layer;
    }
    boundary.face.far_medium = medium;
  }
};

/// Finds the boundary ahead, unless its faces are not parallel.
template <class Node>
KODET_FUNCTION bool find_clean_boundary(bvh::Tree<Node> const& tree, optics::Parts const& parts, Vec3d origin,
                                        Vec3f direction, std::uint32_t medium, int layer,
                                        Boundary& boundary) {
  KODET_GPU_UNROLL(1)
  for (double last = 0;;) {
    NearestFew nearest;
    nearest.from = last;
    bvh::traverse(tree, origin, direction, nearest);
    boundary = {};
    if (nearest.count == 0) return true;

    bvh::Crossing const first = nearest.crossings[0];
    FaceStack stack;
    int touching = 0;
    KODET_GPU_UNROLL(1)
    for (int i = 0; i < nearest.count; ++i) {
      bvh::Crossing const crossing = nearest.crossings[i];
      if (i > 0 && crossing.distance - first.distance > kodet::max(first.contact, crossing.contact) &&
          crossing.distance - last > 3 * clearance(tree.frame, first.distance, stack.faces[0].cosine)) {
        continue;
      }
      Face const face = face_at(tree, parts, crossing.slot, crossing.instance, direction);
      stack.add(face);
      nearest.crossings[touching++] = crossing;
      last = crossing.distance;
      if (!(dot(face.normal, stack.faces[0].normal) > 1 - 1e-5F)) return false;
    }
    boundary = boundary_between(tree.frame, stack.faces[0], first.distance, last);
    stack.walk(medium, layer, boundary);
    if (!parts.has_volumes() || join_volumes(tree, parts, nearest.crossings, touching, direction, boundary))
      return true;
  }
}

}  // namespace detail

/// Turns the ray by a growing random angle, from 2e-7 rad, until all faces at its end are parallel. The
/// photon stays where it is meanwhile, so no corner can let it out. `layer` counts the surfaces of this
/// boundary that it has passed already.
template <class Node>
KODET_COLD_FUNCTION CrowdedBoundary resolve_crowded(bvh::Tree<Node> const tree, optics::Parts const parts,
                                                    Vec3d origin, Vec3f aim, std::uint32_t medium, int layer,
                                                    RandomStream random, std::uint32_t step) {
  constexpr std::uint32_t attempts = 32;
  float angle = 0x1p-22F;
  KODET_GPU_UNROLL(1)
  for (std::uint32_t attempt = 0; attempt < attempts; ++attempt, angle = kodet::min(3 * angle, 4.0F)) {
    Vec3f const direction = normalized(
        aim + angle * random_across(aim, random.draw(purpose::nudge, step * attempts + attempt).a));
    Boundary boundary;
    if (detail::find_clean_boundary(tree, parts, origin, direction, medium, layer, boundary))
      return {boundary, direction};
  }
  return {};
}

}  // namespace kodet
