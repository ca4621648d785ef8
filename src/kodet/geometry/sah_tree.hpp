#pragma once

#include <cstdint>
#include <vector>

#include <kodet/geometry/box.hpp>

namespace kodet::bvh {

struct Primitive {
  Boxf box;
  std::uint32_t index;
  bool is_instance;  ///< An instance gets a leaf to itself.
};

/// A binary tree by the surface-area heuristic. It is the same for any number of threads.
struct SahTree {
  /// Keeps the traversal's stack bounded, whatever the mesh.
  static constexpr int max_height = 40;

  struct Node {
    Boxf box;
    std::uint32_t first;  ///< The first of two children, or a leaf's first primitive.
    std::uint16_t count;  ///< A leaf's primitives; 0 for an inner node.
    std::uint16_t height;
  };

  explicit SahTree(std::vector<Primitive> unordered);

  std::vector<Primitive> primitives;
  std::vector<Node> nodes;  ///< The root is first.
};

}  // namespace kodet::bvh
