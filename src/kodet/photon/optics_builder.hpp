#pragma once

#include <kodet/photon/optics_layout.hpp>
#include <kodet/photon/scene_description.hpp>

namespace kodet::optics {

using HostOptics = Arrays<Vector>;

/// Checks the description's materials, surfaces and names, and lays them out for kernels.
HostOptics build_optics(SceneDescription const& description);

}  // namespace kodet::optics
