#pragma once

#include <kodet/geometry/ray.hpp>
#include <kodet/photon/optics_layout.hpp>

namespace kodet {

/// A scene as a kernel sees it.
template <class Node>
struct SceneRef {
  bvh::Tree<Node> tree;
  optics::Optics optics;
  std::uint32_t hollow_medium;  ///< unknown_medium if the faces around the hollow disagree.
};

/// A triangle as a ray meets it.
struct Face {
  Vec3f normal;  ///< Against the ray.
  float cosine;  ///< Of the angle of incidence; never 0.
  std::uint32_t near_medium, far_medium, surface;
  std::uint32_t slot, instance;
  bool from_inside;
};

template <class Node>
KODET_FUNCTION Face face_at(bvh::Tree<Node> const& tree, optics::Parts const& parts, std::uint32_t slot,
                            std::uint32_t instance, Vec3f direction) {
  bvh::Triangle const triangle = read_only(tree.triangles[slot]);
  optics::PartRecord const part = read_only(parts[triangle.part]);
  Vec3d const outward = tree.normal(triangle, instance);
  auto const along = static_cast<float>(dot(outward, Vec3d(direction)));
  bool const from_inside = along > 0;
  return {from_inside ? -Vec3f(outward) : Vec3f(outward),
          clamp(std::fabs(along), 1e-12F, 1.0F),
          from_inside ? part.inside : part.outside,
          from_inside ? part.outside : part.inside,
          from_inside ? part.outward_surface : part.surface,
          slot,
          instance,
          from_inside};
}

}  // namespace kodet
