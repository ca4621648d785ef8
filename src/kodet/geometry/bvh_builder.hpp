#pragma once

#include <kodet/core/host_memory.hpp>
#include <kodet/geometry/assembly.hpp>
#include <kodet/geometry/bvh_layout.hpp>

namespace kodet::bvh {

/// The tree on the host. Node 0 is the top level's root, and slot 0 holds a triangle that nothing hits.
struct HostTree {
  Frame frame;
  LargeVector<PackedBox> children;  ///< `width` to a node.
  LargeVector<Triangle> triangles;
  LargeVector<TriangleSource> sources;
  LargeVector<Instance> instances;
  LargeVector<PackedBox> neighbourhoods;
};

HostTree build_tree(Assembly const& assembly, int width);

}  // namespace kodet::bvh
