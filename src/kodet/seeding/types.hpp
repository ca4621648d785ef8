#pragma once

#include <cstdint>

namespace kodet::seeding {

/// A measured position (mm), with its variances (mm^2) in radius and along the beam.
struct SpacePoint {
  float x = 0, y = 0, z = 0;
  float var_r = 0, var_z = 0;
};

/// Three points, by rising radius, that may begin a track. They are indices into the input.
struct Seed {
  std::uint32_t bottom = 0, middle = 0, top = 0;
  float quality = 0;
  float z_vertex = 0;  ///< Where the line through the bottom and middle points meets the beam, in mm.

  friend bool operator==(Seed const&, Seed const&) = default;
};

/// Sums and maxima over middle points. A candidate is a pair of one middle's bottom and top dublets.
struct DubletCounts {
  std::uint64_t bottoms = 0, tops = 0;
  std::uint64_t candidates = 0;
  std::uint64_t most_candidates = 0;
  std::uint32_t most_bottoms = 0, most_tops = 0;

  std::uint64_t dublets() const { return bottoms + tops; }

  friend bool operator==(DubletCounts const&, DubletCounts const&) = default;
};

/// How much was left after the first stages.
struct Statistics {
  std::size_t points_in_grid = 0;
  std::size_t middles = 0;
  DubletCounts counts;
};

}  // namespace kodet::seeding
