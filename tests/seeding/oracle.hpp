#pragma once

#include <ostream>
#include <vector>

#include <kodet/seeding/cuts.hpp>
#include <kodet/seeding/types.hpp>

namespace kodet::seeding {

struct OracleResult {
  std::vector<Seed> seeds;
  DubletCounts counts;
};

/// A plain, slow, sequential seeder that shares no code with the library.
OracleResult oracle_seeds(std::vector<SpacePoint> const& points, Cuts const& cuts);

inline void PrintTo(Seed const& seed, std::ostream* stream) {
  *stream << seed.bottom << '-' << seed.middle << '-' << seed.top << ' ' << seed.quality << ' '
          << seed.z_vertex;
}

}  // namespace kodet::seeding
