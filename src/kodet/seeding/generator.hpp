#pragma once

#include <optional>
#include <vector>

#include <kodet/seeding/helix.hpp>
#include <kodet/seeding/truth.hpp>

namespace kodet::seeding {

/// Space points, with their truth where that is known.
struct Event {
  std::vector<SpacePoint> points;
  std::vector<std::uint64_t> particle_ids;  ///< One for each point, with 0 for noise; or none.
  std::vector<Particle> particles;
};

/// A toy pixel detector of cylinders and discs in a uniform field, and the collisions in it.
struct GeneratorOptions {
  std::uint64_t seed = 0;
  int tracks = 1000;
  double field = 2;
  double min_pt = 200, mean_pt = 800;  ///< Exponential above the least.
  double max_eta = 3;
  double vertex_sigma_z = 55;
  double resolution = 0.015;         ///< Of each coordinate within a layer, in mm.
  double radiation_lengths = 0.015;  ///< Of each layer, for multiple scattering.
  double noise_per_track = 0.5;
  std::vector<double> barrel_radii{32, 72, 116, 172};
  double barrel_half_length = 490;
  std::vector<double> disc_positions{600, 700, 820, 960, 1100, 1300, 1500};  ///< In z, on both sides.
};

/// The same options give the same event. Particles are numbered from 1, and the points are sorted by z.
Event generate_event(GeneratorOptions const& options = {});

/// Where a track first reaches `radius` on its way out, if it does.
std::optional<SpacePoint> point_at_radius(TrackParameters const& track, double field, double radius);

}  // namespace kodet::seeding
