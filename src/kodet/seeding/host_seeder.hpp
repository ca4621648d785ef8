#pragma once

#include <functional>
#include <span>
#include <vector>

#include <kodet/backends/backend.hpp>
#include <kodet/seeding/cuts.hpp>
#include <kodet/seeding/helix.hpp>

namespace kodet::seeding {

struct FoundSeeds {
  std::vector<Seed> seeds;
  std::vector<TrackParameters> parameters;  ///< One for each seed.
  std::vector<std::size_t> event_starts;    ///< Each event's first seed, and then the number of seeds.
  Statistics statistics;
};

/// A Seeder for host arrays, on a back end chosen at run time. Kokkos must be initialised while it lives.
class HostSeeder {
 public:
  /// `stage_bytes` is as for Seeder. Throws InputError if the cuts are not valid.
  HostSeeder(Backend backend, Cuts const& cuts, std::optional<std::size_t> stage_bytes = {});

  /// For many events, `event_starts` holds each one's first index, and then the number of points.
  FoundSeeds find(std::span<SpacePoint const> points, std::span<std::uint32_t const> event_starts = {}) {
    FoundSeeds found;
    find_(points, event_starts, found);
    return found;
  }

  /// The same, reusing the memory of `found`.
  void find_into(FoundSeeds& found, std::span<SpacePoint const> points,
                 std::span<std::uint32_t const> event_starts = {}) {
    find_(points, event_starts, found);
  }

  HostSeeder(HostSeeder&&) = default;
  HostSeeder& operator=(HostSeeder&&) = default;

 private:
  std::function<void(std::span<SpacePoint const>, std::span<std::uint32_t const>, FoundSeeds&)> find_;
};

}  // namespace kodet::seeding
