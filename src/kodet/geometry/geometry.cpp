#include <kodet/backends/out_of_memory.hpp>
#include <kodet/core/blocks.hpp>
#include <kodet/geometry/bvh_builder.hpp>
#include <kodet/geometry/geometry.hpp>

namespace kodet {

template <class Exec>
Geometry<Exec>::Geometry(Exec const& exec, Assembly const& assembly) {
  ProfiledRegion const region("kodet::Geometry");
  bvh::HostTree const host = bvh::build_tree(assembly, Node::width);
  LargeVector<Node> nodes(host.children.size() / Node::width);
  for_each_in_blocks(host.children.size(), 1 << 16,
                     [&](std::size_t i) { nodes[i / Node::width].set(i % Node::width, host.children[i]); });

  frame_ = host.frame;
  with_memory_advice(exec, "use coarser meshes, and place one solid many times rather than copy its mesh",
                     [&] {
                       nodes_ = upload(exec, "kodet::geometry::nodes", nodes);
                       triangles_ = upload(exec, "kodet::geometry::triangles", host.triangles);
                       sources_ = upload(exec, "kodet::geometry::sources", host.sources);
                       instances_ = upload(exec, "kodet::geometry::instances", host.instances);
                       neighbourhoods_ = upload(exec, "kodet::geometry::neighbourhoods", host.neighbourhoods);
                     });
}

#define KODET_INSTANTIATE(Exec) template class Geometry<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
