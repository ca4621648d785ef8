#pragma once

#include <kodet/geometry/box.hpp>
#include <kodet/pdf/observation.hpp>
#include <kodet/photon/scene_description.hpp>

namespace kodet {

/// The middle of each channel's detecting parts.
std::vector<Vec3d> channel_centres(SceneDescription const& scene);

/// The mean direction from `point` to the hit channels, by charge.
Vec3d mean_direction(Observation const& observed, std::vector<Vec3d> const& centres, Vec3d point);

/// Guesses from straight lines alone, as a fit's start.
struct FirstGuess {
  Vec3d centroid;   ///< Of the hit channels, by charge.
  Vec3d vertex;     ///< From which most hits could have come at one time.
  Vec3d direction;  ///< The mean one from the vertex.

  /// `speed` is that of light in the detector, and `time_sigma` the channels' resolution.
  FirstGuess(Observation const& observed, std::vector<Vec3d> const& centres, Boxd const& bounds, double speed,
             double time_sigma);

  /// Places to try for the middle of the source; more of them if its light is `directed`.
  std::vector<Vec3d> candidates(Boxd const& bounds, bool directed) const;
};

}  // namespace kodet
