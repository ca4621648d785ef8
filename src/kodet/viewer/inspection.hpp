#pragma once

#include <kodet/photon/scene.hpp>
#include <kodet/viewer/probe.hpp>

namespace kodet {

/// Enqueues a comparison of the materials that the faces on either side of each probe name.
template <class Exec>
void compare_media(Exec const& exec, Scene<Exec> const& scene, Array<FaceProbe const, Exec> const& probes,
                   Array<Finding, Exec> const& findings);

/// Enqueues a search for the outermost face with a surface ahead of each probe. Where there is none, the
/// finding is a light leak.
template <class Exec>
void find_walls(Exec const& exec, Scene<Exec> const& scene, Array<FaceProbe const, Exec> const& probes,
                Array<Finding, Exec> const& findings);

}  // namespace kodet
