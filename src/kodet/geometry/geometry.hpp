#pragma once

#include <kodet/backends/kokkos.hpp>
#include <kodet/geometry/assembly.hpp>
#include <kodet/geometry/ray.hpp>

namespace kodet {

/// An assembly's search tree in the memory of `Exec`. Copies share it, and any number of threads may read it.
template <class Exec>
class Geometry {
 public:
  using Node = std::conditional_t<is_gpu<Exec>, LaneBoxes, VectorBoxes>;

  Geometry(Exec const& exec, Assembly const& assembly);

  /// For a kernel to capture by value; it is valid while this object lives.
  bvh::Tree<Node> tree() const {
    return {frame_,          nodes_.data(),     triangles_.data(),
            sources_.data(), instances_.data(), neighbourhoods_.data()};
  }

  Boxd const& bounds() const { return frame_.bounds; }
  std::size_t bytes() const { return bytes_in(nodes_, triangles_, sources_, instances_, neighbourhoods_); }
  bool stays_in_cache() const { return bytes() < (1 << 18); }

 private:
  bvh::Frame frame_;
  Array<Node, Exec> nodes_;
  Array<bvh::Triangle, Exec> triangles_;
  Array<bvh::TriangleSource, Exec> sources_;
  Array<bvh::Instance, Exec> instances_;
  Array<PackedBox, Exec> neighbourhoods_;
};

}  // namespace kodet
