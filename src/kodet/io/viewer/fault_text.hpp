#pragma once

#include <kodet/viewer/check.hpp>

namespace kodet {

/// For each fault, what is wrong with which solids, and its first `most_places` places.
std::string describe(std::vector<Fault> const& faults, SceneDescription const& scene,
                     std::size_t most_places);

std::string describe(Vec3d position);

}  // namespace kodet
