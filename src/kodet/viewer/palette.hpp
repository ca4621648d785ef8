#pragma once

#include <kodet/photon/scene_description.hpp>

namespace kodet {

/// The colour of each part of each solid, in order. Parts without one get a default that keeps the channels
/// in sight: only their own surfaces are opaque.
std::vector<Color> part_colors(SceneDescription const& scene);

}  // namespace kodet
