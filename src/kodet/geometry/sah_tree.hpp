#pragma once

#include <cstdint>
#include <span>

#include <kodet/core/host_memory.hpp>
#include <kodet/geometry/box.hpp>

namespace kodet::bvh {

struct Primitive {
  Boxf box;
  std::uint32_t index;
  bool stands_alone;  ///< It shares its leaf with no other, as an instance must.
};

/// A binary tree by the surface-area heuristic, with one primitive to a leaf. It is the same for any number
/// of threads.
struct SahTree {
  /// Keeps the traversal's stack bounded, whatever the mesh.
  static constexpr int max_height = 40;

  struct Node {
    Boxf box;
    std::uint32_t first;  ///< Of the primitives below it.
    std::uint32_t count;
    std::uint32_t children;  ///< The first of two. All its descendants lie in a row from there.
    int height;

    bool is_leaf() const { return count == 1; }
  };

  explicit SahTree(LargeVector<Primitive> unordered);

  std::span<Primitive const> below(Node const& node) const {
    return std::span(primitives).subspan(node.first, node.count);
  }

  LargeVector<Primitive> primitives;
  LargeVector<Node> nodes;  ///< The root is first.
};

}  // namespace kodet::bvh
