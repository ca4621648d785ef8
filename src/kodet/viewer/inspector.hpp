#pragma once

#include <functional>

#include <kodet/backends/backend.hpp>
#include <kodet/geometry/box.hpp>
#include <kodet/photon/scene_description.hpp>
#include <kodet/viewer/probe.hpp>

namespace kodet::viewer {

/// The calls of inspection.hpp, for one scene and host data.
struct Inspector {
  using Test = std::function<std::vector<Finding>(std::vector<FaceProbe> const&)>;

  Boxd bounds;
  Test compare_media, find_walls;
};

Inspector make_inspector(Backend backend, SceneDescription const& scene);

}  // namespace kodet::viewer
