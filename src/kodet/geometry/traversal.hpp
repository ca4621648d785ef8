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

// Two markers on the stack, which look like instances that cannot exist.
inline constexpr std::uint32_t end_of_instance = leaf(max_records + 1, 0);
inline constexpr std::uint32_t end_of_tree = leaf(max_records + 2, 0);

struct alignas(8) Pending {
  float entry;
  std::uint32_t child;
};

/// Keeps the nearest of a node's children in hand and stacks the others.
struct NearestFirst {
  Pending* stack;
  int size;
  Pending nearest;

  KODET_FUNCTION void operator()(float entry, std::uint32_t child) {
    bool const nearer = entry < nearest.entry;
    if (nearest.child != none)
      stack[size++] = {nearer ? nearest.entry : entry, nearer ? nearest.child : child};
    if (nearer) nearest = {entry, child};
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
template <class Node, class Visitor>
KODET_FUNCTION void traverse(Tree<Node> const& tree, Vec3d origin, Vec3f direction, Visitor& visitor) {
  using namespace detail;
  float const start = tree.frame.hollow.exit_distance(origin, direction);
  if (start > visitor.limit) return;

  Pending stack[2 * level_stack + 2];
  stack[0] = {0, end_of_tree};
  NearestFirst order{stack, 1, {}};

  float const rounding = rounding_bound(tree.frame, origin);
  Vec3d local_origin = origin;
  Vec3d local_direction(direction);
  GridRay grid_ray(tree.frame.grid, origin, direction);
  std::uint32_t instance = none;
  std::uint32_t child = 0;

  while (child != end_of_tree) {
    // A few nodes at a time, so that a GPU's lanes with a leaf in hand do not wait long for the others.
    KODET_GPU_UNROLL(1)
    for (int round = 0; round < 4 && is_node(child); ++round) {
      order.nearest = {infinity, none};
      tree.nodes[child].for_each_met(grid_ray, start, visitor.limit, order);
      child = order.nearest.child != none ? order.nearest.child : order.pop(visitor.limit);
    }

    if (child >= leaf(0, 1)) {
      std::uint32_t const end = first_of(child) + triangles_in(child);
      KODET_GPU_UNROLL(1)
      for (std::uint32_t slot = first_of(child); slot < end; ++slot) {
        Crossing crossing{0, 0, slot, instance};
        if (crosses(read_only(tree.triangles[slot]), local_origin, local_direction, rounding, crossing))
          visitor.add(crossing);
      }
      child = order.pop(visitor.limit);
    }

    bool const leaves = child == end_of_instance;
    if (leaves) child = order.pop(visitor.limit);
    bool const enters = child >= leaf(0, 0) && child < end_of_instance;
    if (enters || (leaves && child != end_of_tree)) {
      BoxGrid grid = tree.frame.grid;
      local_origin = origin;
      local_direction = Vec3d(direction);
      instance = none;
      if (enters) {
        instance = first_of(child);
        Instance const record = read_only(tree.instances[instance]);
        local_origin = record.to_local * (origin - record.position);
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
