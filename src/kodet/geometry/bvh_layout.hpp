#pragma once

#include <kodet/backends/packed_boxes.hpp>
#include <kodet/geometry/box.hpp>
#include <kodet/geometry/hollow.hpp>
#include <kodet/geometry/transform.hpp>

// The flat records of the two-level tree. The top level holds instances, and the triangles of solids that
// gain nothing from instancing. A triangle's place in the one array of triangles is its slot.
namespace kodet::bvh {

inline constexpr std::uint32_t none = 0xFFFFFFFF;

/// The most entries that one level of the tree can leave on a traversal's stack.
inline constexpr int level_stack = 47;
inline constexpr std::uint32_t max_leaf_triangles = 4;
inline constexpr std::uint32_t max_records = 1U << 28;

// A child's top three bits are 0 for a node, 1 for an instance, and otherwise 1 more than a leaf's triangles.
// The rest is the index of its first record.
inline constexpr int count_shift = 29;

KODET_FUNCTION constexpr std::uint32_t leaf(std::uint32_t first, std::uint32_t triangles) {
  return (triangles + 1) << count_shift | first;
}
KODET_FUNCTION constexpr bool is_node(std::uint32_t child) { return child < leaf(0, 0); }
KODET_FUNCTION constexpr std::uint32_t triangles_in(std::uint32_t leaf) { return (leaf >> count_shift) - 1; }
KODET_FUNCTION constexpr std::uint32_t first_of(std::uint32_t leaf) {
  return leaf & ((1U << count_shift) - 1);
}

struct alignas(16) Triangle {
  Vec3f a, b, c;
  float longest_edge = 0;
  /// Twice the area, times the distance within which another face counts as touching this one.
  float contact_volume = 0;
  std::uint32_t part = 0;  ///< Counted over the parts of all solids.
};

/// Where a slot's triangle came from.
struct TriangleSource {
  std::uint32_t placement;  ///< `none` within an instance.
  std::uint32_t part;       ///< Counted within its solid.
  std::uint32_t triangle;
};

struct alignas(32) Instance {
  Matrix3 to_local;
  Vec3d position;
  BoxGrid grid;
  std::uint32_t root;
  std::uint32_t placement;

  KODET_FUNCTION Vec3d local_point(Vec3d point) const { return to_local * (point - position); }
};

/// What holds for the tree as a whole.
struct Frame {
  BoxGrid grid;
  Boxd bounds;
  Hollow hollow;
  float scale;  ///< No coordinate, in the world or in a solid, is larger.

  /// A gap far above the rounding of a position and far below any length that matters to light.
  KODET_FUNCTION float skin() const { return scale * 0x1p-39F; }
};

}  // namespace kodet::bvh
