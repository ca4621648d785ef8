#pragma once

#include <kodet/geometry/bvh_builder.hpp>
#include <kodet/geometry/traversal.hpp>

namespace kodet::test {

/// A tree on the host, for searching without a back end.
template <class Node>
struct BuiltTree {
  bvh::HostTree host;
  std::vector<Node> nodes;

  explicit BuiltTree(Assembly const& assembly)
      : host(bvh::build_tree(assembly, Node::width)), nodes(host.children.size() / Node::width) {
    for (std::size_t i = 0; i < host.children.size(); ++i)
      nodes[i / Node::width].set(i % Node::width, host.children[i]);
  }

  bvh::Tree<Node> tree() const {
    return {host.frame,          nodes.data(),          host.triangles.data(),
            host.sources.data(), host.instances.data(), host.neighbourhoods.data()};
  }
};

}  // namespace kodet::test
