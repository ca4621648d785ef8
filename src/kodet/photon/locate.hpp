#pragma once

#include <kodet/photon/crowded_boundary.hpp>

namespace kodet {

/// The medium in which a photon from `point` along `direction` would start.
template <class Node>
KODET_FUNCTION std::uint32_t medium_along(SceneRef<Node> const& scene, Vec3d point, Vec3f direction) {
  if (scene.hollow_medium != unknown_medium && scene.tree.frame.hollow.exit_distance(point, direction) > 0)
    return scene.hollow_medium;
  Boundary const boundary = find_boundary(scene.tree, scene.optics.parts, {point, direction}, {}, 0).boundary;
  return boundary.found() ? boundary.face.near_medium : scene.optics.world;
}

}  // namespace kodet
