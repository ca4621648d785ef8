#pragma once

#include <kodet/photon/part_layout.hpp>
#include <kodet/photon/scene_description.hpp>

namespace kodet::optics {

/// Looks up the names in a description's parts and volumes. The exit surface, if there are volumes, is
/// numbered after the description's own.
PartArrays<Vector> build_parts(SceneDescription const& description);

}  // namespace kodet::optics
