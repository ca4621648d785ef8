#pragma once

#include <kodet/backends/loop_hints.hpp>
#include <kodet/geometry/triangle_test.hpp>

namespace kodet::bvh {

/// The tree as a kernel sees it. `Node` is LaneBoxes or VectorBoxes.
template <class Node>
struct Tree {
  Frame frame;
  Node const* nodes;
  Triangle const* triangles;
  TriangleSource const* sources;
  Instance const* instances;
  /// For each instance, a box around it and the root of a small tree of all that the top level has there.
  PackedBox const* neighbourhoods;

  /// The outward normal in the world, of unit length.
  KODET_FUNCTION Vec3d normal(Triangle const& triangle, std::uint32_t instance) const {
    Vec3d const a(triangle.a);
    Vec3d const local = cross(Vec3d(triangle.b) - a, Vec3d(triangle.c) - a);
    return normalized(instance == none ? local
                                       : read_only(instances[instance]).to_local.transposed_times(local));
  }

  KODET_FUNCTION std::uint32_t placement(std::uint32_t slot, std::uint32_t instance) const {
    return instance == none ? sources[slot].placement : instances[instance].placement;
  }
};

namespace detail {

// Markers on the stack, which look like instances that cannot exist.
inline constexpr std::uint32_t end_of_instance = leaf(max_records + 1, 0);
inline constexpr std::uint32_t end_of_neighbourhood = leaf(max_records + 2, 0);
inline constexpr std::uint32_t end_of_tree = leaf(max_records + 3, 0);

struct alignas(8) Pending {
  float entry;
  std::uint32_t child;
};

/// Keeps the nearest of a node's children in hand and stacks the others.
struct NearestFirst {
  Pending* stack;
  int size;
  Pending nearest;

  /// A node's first box. The entry of a box that the ray misses is infinite.
  KODET_FUNCTION void start(float entry, std::uint32_t child) { nearest = {entry, child}; }

  KODET_FUNCTION void add(float entry, std::uint32_t child) {
    bool const nearer = entry < nearest.entry;
    Pending const other{nearer ? nearest.entry : entry, nearer ? nearest.child : child};
    nearest = {nearer ? entry : nearest.entry, nearer ? child : nearest.child};
    if (other.entry < infinity) stack[size++] = other;
  }

  KODET_FUNCTION std::uint32_t pop(float limit) {
    Pending top;
    do {
      top = stack[--size];
    } while (top.entry > limit);
    return top.child;
  }
};

}  // namespace detail

/// Calls visitor.add(crossing) for every triangle ahead of `origin` within visitor.limit, and perhaps for
/// some beyond it, in no fixed order. The limit is never negative, and the visitor may lower it.
/// Distances are in units of `direction`, whose length is between 1 and 4.
/// If the ray starts near the instance `nearby`, the search is quicker, but may report a crossing twice.
template <class Node, class Visitor>
KODET_FUNCTION void traverse(Tree<Node> const& tree, Vec3d origin, Vec3f direction, Visitor& visitor,
                             std::uint32_t nearby = none) {
  using namespace detail;
  float start = tree.frame.hollow.exit_distance(origin, direction);
  if (start > visitor.limit) return;

  Pending stack[2 * level_stack + 3];
  stack[0] = {0, end_of_tree};
  NearestFirst order{stack, 1, {}};

  float const rounding = rounding_bound(tree.frame, origin);
  Vec3d local_origin = origin;
  Vec3d local_direction(direction);
  GridRay grid_ray(tree.frame.grid, origin, direction);
  std::uint32_t instance = none;
  std::uint32_t child = 0;
  if (nearby != none) {
    PackedBox const around = read_only(tree.neighbourhoods[nearby]);
    float const stay = grid_ray.stay_in(around);
    if (stay > start) {
      stack[order.size++] = {stay, end_of_neighbourhood};
      child = around.payload;
    }
  }

  while (child != end_of_tree) {
    // A few nodes at a time, so that a GPU's lanes with a leaf in hand do not wait long for the others.
    KODET_GPU_UNROLL(1)
    for (int round = 0; round < 4 && is_node(child); ++round) {
      bool const met = tree.nodes[child].for_each_met(grid_ray, start, visitor.limit, order);
      child = met ? order.nearest.child : order.pop(visitor.limit);
    }

    if (child >= leaf(0, 1)) {
      std::uint32_t const end = first_of(child) + triangles_in(child);
      std::uint32_t slot = first_of(child);
      KODET_GPU_UNROLL(1)
      do {
        Triangle const triangle = read_only(tree.triangles[slot]);
        auto const passage = passage_through(triangle, local_origin, local_direction, rounding);
        if (passage.crosses)
          visitor.add(crossing_of(triangle, slot, instance, passage.distance_times_area, 1 / passage.area));
      } while (++slot < end);
      child = order.pop(visitor.limit);
    }

    bool const leaves = child == end_of_instance;
    if (leaves) child = order.pop(visitor.limit);
    if (child == end_of_neighbourhood) {
      start = stack[order.size].entry;
      child = 0;
    }
    bool const enters = child >= leaf(0, 0) && child < end_of_instance;
    if (enters || (leaves && child != end_of_tree)) {
      BoxGrid grid = tree.frame.grid;
      local_origin = origin;
      local_direction = Vec3d(direction);
      instance = none;
      if (enters) {
        instance = first_of(child);
        Instance const record = read_only(tree.instances[instance]);
        local_origin = record.local_point(origin);
        local_direction = record.to_local * local_direction;
        grid = record.grid;
        child = record.root;
        stack[order.size++] = {0, end_of_instance};
      }
      grid_ray = GridRay(grid, local_origin, Vec3f(local_direction));
    }
  }
}

}  // namespace kodet::bvh
