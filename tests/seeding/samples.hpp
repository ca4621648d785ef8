#pragma once

#include <kodet/seeding/generator.hpp>

namespace kodet::seeding {

/// Cuts that suit the generator's detector.
inline Cuts pixel_cuts() {
  Cuts cuts;
  cuts.minPt = 500;
  cuts.impactMax = 3;
  cuts.rMax = 200;
  cuts.deltaRMax = 300;
  cuts.collisionRegionMin = -250;
  cuts.collisionRegionMax = 250;
  return cuts;
}

inline Cuts confirming_cuts() {
  Cuts cuts = pixel_cuts();
  cuts.seedConfirmation = true;
  cuts.rMinMiddle = 40;
  cuts.rMaxMiddle = 160;
  cuts.centralSeedConfirmationRange.nTopForSmallR = 1;
  return cuts;
}

/// An event with more layers than usual, so that triplets have several supporters.
inline Event layered_event(std::uint64_t seed, int tracks) {
  GeneratorOptions options;
  options.seed = seed;
  options.tracks = tracks;
  options.barrel_radii = {32, 50, 72, 95, 116, 145, 172};
  return generate_event(options);
}

inline std::vector<SpacePoint> track_points(TrackParameters const& track, double field = 2,
                                            std::vector<double> const& radii = {32, 72, 116, 172}) {
  std::vector<SpacePoint> points;
  points.reserve(radii.size());
  for (double const radius : radii)
    points.push_back(
        point_at_radius(track, field, radius).value());  // NOLINT(bugprone-unchecked-optional-access)
  return points;
}

}  // namespace kodet::seeding
