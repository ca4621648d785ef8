#pragma once

#include <kodet/viewer/check.hpp>

namespace kodet {

/// A few lines that say what is wrong, with which solids, and where for the first `most_places` places.
std::string describe(Fault const& fault, SceneDescription const& scene, std::size_t most_places);

std::string describe(Vec3d position);

}  // namespace kodet
