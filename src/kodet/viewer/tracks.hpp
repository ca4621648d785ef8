#pragma once

#include <span>

#include <kodet/viewer/camera.hpp>
#include <kodet/viewer/picture.hpp>

namespace kodet {

struct TrackPoint {
  Vec3d position;
  float time = 0;
};

/// A photon's start, and the end of each of its steps.
using PhotonTrack = std::vector<TrackPoint>;

/// Draws each track as far as it has come at the time `until`, except where the picture's solids hide it.
void draw_tracks(Picture& picture, Camera const& camera, std::span<PhotonTrack const> tracks,
                 float until = infinity);

}  // namespace kodet
