#pragma once

#include <kodet/backends/loop_hints.hpp>
#include <kodet/core/random.hpp>
#include <kodet/photon/boundary.hpp>
#include <kodet/photon/directions.hpp>
#include <kodet/photon/photon.hpp>
#include <kodet/photon/volume_contact.hpp>

// A ray that meets several faces at once: at an edge, or where solids touch.
namespace kodet {

/// A photon on its way to a boundary.
struct Approach {
  Vec3d origin;
  Vec3f direction;
  std::uint32_t medium = unknown_medium;
  int layer = 0;  ///< How many surfaces of the boundary it has passed already.
};

struct CrowdedBoundary {
  Boundary boundary;
  Vec3f direction;  ///< The ray's direction, which was turned off any edge; 0 if that failed.
};

namespace detail {

/// The nearest crossings beyond `from`, in order.
struct NearestFew {
  bvh::Crossing* crossings;  ///< Room for max_touching.
  double from = 0;
  float limit = infinity;
  int count = 0;

  KODET_FUNCTION void add(bvh::Crossing const crossing) {
    if (crossing.distance <= from) return;
    for (int i = 0; i < count; ++i)
      if (crossing.is_of_same_face(crossings[i])) return;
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

  KODET_FUNCTION void drop_repeats() {
    int kept = 0;
    for (int i = 0; i < count; ++i) {
      Face const face = faces[i];
      bool repeated = false;
      for (int j = 0; j < kept; ++j) {
        repeated |= faces[j].near_medium == face.near_medium && faces[j].far_medium == face.far_medium &&
                    faces[j].surface == face.surface;
      }
      if (!repeated) faces[kept++] = face;
    }
    count = kept;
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
    drop_repeats();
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

/// Whether a crossing lies within the triangle test's rounding of an edge.
template <class Node>
KODET_FUNCTION bool is_on_edge(bvh::Tree<Node> const& tree, Approach const& approach,
                               bvh::Crossing const& crossing) {
  Vec3d origin = approach.origin;
  Vec3d direction(approach.direction);
  if (crossing.instance != bvh::none) {
    bvh::Instance const& instance = tree.instances[crossing.instance];
    origin = instance.local_point(origin);
    direction = instance.to_local * direction;
  }
  return !bvh::passage_through(read_only(tree.triangles[crossing.slot]), origin, direction,
                               -bvh::rounding_bound(tree.frame, approach.origin))
              .crosses;
}

enum class Joint : std::uint8_t { boundary, undone, skew };

/// Makes one boundary of the first crossings, and sets `last` to the distance of its last face.
template <class Node>
KODET_FUNCTION Joint join(bvh::Tree<Node> const& tree, optics::Parts const& parts, Approach const& approach,
                          NearestFew const& nearest, Boundary& boundary, double& last) {
  bvh::Crossing const first = nearest.crossings[0];
  FaceStack stack;
  KODET_GPU_UNROLL(1)
  for (int i = 0; i < nearest.count; ++i) {
    bvh::Crossing const crossing = nearest.crossings[i];
    if (i > 0 && crossing.distance - first.distance > kodet::max(first.contact, crossing.contact) &&
        crossing.distance - last > 3 * clearance(tree.frame, first.distance, stack.faces[0].cosine)) {
      continue;
    }
    Face const face = face_at(tree, parts, crossing.slot, crossing.instance, approach.direction);
    stack.faces[stack.count++] = face;
    last = crossing.distance;
    if (!(dot(face.normal, stack.faces[0].normal) > 1 - 1e-5F)) return Joint::skew;
  }
  boundary = boundary_between(tree.frame, stack.faces[0], first.distance, last);
  if (bound_volumes(tree, parts, stack.faces, stack.count))
    return join_volumes(tree, parts, stack.faces, stack.count, boundary.face) ? Joint::boundary
                                                                              : Joint::undone;
  stack.walk(approach.medium, approach.layer, boundary);
  return Joint::boundary;
}

/// Finds the boundary ahead, unless its faces are not parallel.
template <class Node>
KODET_FUNCTION bool find_clean_boundary(bvh::Tree<Node> const& tree, optics::Parts const& parts,
                                        Approach const& approach, Boundary& boundary) {
  Joint joint = Joint::undone;
  KODET_GPU_UNROLL(1)
  for (double last = 0; joint == Joint::undone;) {
    bvh::Crossing crossings[max_touching];
    NearestFew nearest{crossings, last};
    bvh::traverse(tree, approach.origin, approach.direction, nearest);
    boundary = {};
    if (nearest.count == 0) return true;
    joint = join(tree, parts, approach, nearest, boundary, last);
  }
  return joint == Joint::boundary;
}

}  // namespace detail

/// Turns the ray by a growing random angle, from 2e-7 rad, until all faces at its end are parallel. The
/// photon stays where it is meanwhile, so no corner can let it out.
template <class Node>
KODET_COLD_FUNCTION CrowdedBoundary find_boundary(bvh::Tree<Node> const tree, optics::Parts const parts,
                                                  Approach approach, RandomStream random,
                                                  std::uint32_t step) {
  constexpr std::uint32_t attempts = 32;
  Vec3f const aim = approach.direction;
  float angle = 0x1p-22F;
  KODET_GPU_UNROLL(1)
  for (std::uint32_t attempt = 0; attempt < attempts; ++attempt, angle = kodet::min(3 * angle, 4.0F)) {
    approach.direction = normalized(
        aim + angle * random_across(aim, random.draw(purpose::nudge, step * attempts + attempt).a));
    Boundary boundary;
    if (detail::find_clean_boundary(tree, parts, approach, boundary)) return {boundary, approach.direction};
  }
  return {};
}

/// The boundary at crossings that touch. Where solids simply lie on one another, it takes no further search.
template <class Node>
KODET_COLD_FUNCTION CrowdedBoundary resolve_crowded(bvh::Tree<Node> const tree, optics::Parts const parts,
                                                    Approach approach, NearestAndNeighbours touching,
                                                    RandomStream random, std::uint32_t step) {
  detail::NearestFew nearest{touching.crossings};
  bool stacked = touching.count <= max_touching;
  double searched = infinity;  // Any of them may have set the search's limit for a while.
  KODET_GPU_UNROLL(1)
  for (int i = 0; i < touching.count && stacked; ++i) {
    bvh::Crossing const crossing = touching.crossings[i];
    // At a seam the faces lie side by side, and a turn must choose between them.
    stacked = !detail::is_on_edge(tree, approach, crossing);
    searched = kodet::min(searched, crossing.distance + crossing.contact);
    nearest.add(crossing);
  }
  Boundary boundary;
  double last = 0;
  if (stacked && detail::join(tree, parts, approach, nearest, boundary, last) == detail::Joint::boundary &&
      last + 3 * clearance(tree.frame, last, boundary.face.cosine) <= searched) {
    return {boundary, approach.direction};
  }
  return find_boundary(tree, parts, approach, random, step);
}

}  // namespace kodet
