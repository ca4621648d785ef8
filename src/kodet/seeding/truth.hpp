#pragma once

#include <span>
#include <vector>

#include <kodet/seeding/types.hpp>

namespace kodet::seeding {

struct Particle {
  std::uint64_t id = 0;
  double pt = 0;  ///< MeV
  double eta = 0;
  double vertex_r = 0;  ///< How far from the beam it was made, in mm.
};

/// A seed is true if its three points are of one particle, and fake otherwise.
struct Performance {
  std::size_t seeds = 0, fakes = 0;
  std::size_t particles = 0;  ///< Those that count and have three points or more.
  std::size_t found = 0;      ///< Those of them that have a true seed.
};

/// `particle_ids` has an entry for each point, with 0 for noise. Every particle counts.
Performance measure_performance(std::span<Seed const> seeds, std::span<std::uint64_t const> particle_ids);

/// Only `particles` with pt > 1 GeV and |eta| < 2.5, made within 1 mm of the beam, count.
Performance measure_performance(std::span<Seed const> seeds, std::span<std::uint64_t const> particle_ids,
                                std::span<Particle const> particles);

}  // namespace kodet::seeding
