#pragma once

#include <vector>

#include <kodet/geometry/assembly.hpp>
#include <kodet/geometry/bvh_layout.hpp>

namespace kodet::bvh {

/// The tree on the host. Node 0 is the top level's root, and slot 0 holds a triangle that nothing hits.
struct HostTree {
  Frame frame;
  std::vector<PackedBox> children;  ///< `width` to a node.
  std::vector<Triangle> triangles;
  std::vector<TriangleSource> sources;
  std::vector<Instance> instances;
  std::vector<PackedBox> neighbourhoods;
};

HostTree build_tree(Assembly const& assembly, int width);

}  // namespace kodet::bvh
