#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include <kodet/core/error.hpp>
#include <kodet/seeding/truth.hpp>

namespace kodet::seeding {
namespace {

template <class Counts>
Performance measure(std::span<Seed const> seeds, std::span<std::uint64_t const> ids, Counts const& counts) {
  Performance performance{.seeds = seeds.size()};
  std::unordered_set<std::uint64_t> seeded;
  for (Seed const& seed : seeds) {
    if (seed.bottom >= ids.size() || seed.middle >= ids.size() || seed.top >= ids.size()) {
      throw InputError("a seed names a point beyond the ", ids.size(), " that have a particle");
    }
    std::uint64_t const id = ids[seed.middle];
    if (id != 0 && ids[seed.bottom] == id && ids[seed.top] == id) {
      seeded.insert(id);
    } else {
      ++performance.fakes;
    }
  }
  std::unordered_map<std::uint64_t, int> points_of;
  for (std::uint64_t const id : ids) {
    if (id == 0 || ++points_of[id] != 3 || !counts(id)) continue;
    ++performance.particles;
    performance.found += seeded.count(id);
  }
  return performance;
}

}  // namespace

Performance measure_performance(std::span<Seed const> seeds, std::span<std::uint64_t const> particle_ids) {
  return measure(seeds, particle_ids, [](std::uint64_t) { return true; });
}

Performance measure_performance(std::span<Seed const> seeds, std::span<std::uint64_t const> particle_ids,
                                std::span<Particle const> particles) {
  std::unordered_set<std::uint64_t> wanted;
  for (Particle const& particle : particles) {
    if (particle.pt > 1000 && std::abs(particle.eta) < 2.5 && particle.vertex_r < 1)
      wanted.insert(particle.id);
  }
  return measure(seeds, particle_ids, [&](std::uint64_t id) { return wanted.contains(id); });
}

}  // namespace kodet::seeding
