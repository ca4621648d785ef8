#pragma once

#include <kodet/seeding/confirmation.hpp>
#include <kodet/seeding/counts.hpp>
#include <kodet/seeding/selection.hpp>
#include <kodet/seeding/weights.hpp>

namespace kodet::seeding {

/// Runs all the stages, and keeps their memory from one call to the next.
template <class Exec>
class Seeder {
 public:
  static constexpr std::size_t default_stage_bytes = is_gpu<Exec> ? 1 << 30 : 64 << 20;

  /// Views into the seeder, which last until its next call.
  struct Result {
    Array<Seed const, Exec> seeds;
    Array<std::size_t const, Exec> event_starts;  ///< Each event's first seed, and then the number of seeds.
    Statistics statistics;
  };

  /// Where the dublets or the triplets would take more than `stage_bytes`, the middle points are done in
  /// several runs. That changes no seed. A GPU with little free memory lowers the limit by itself.
  /// Throws InputError if the cuts are not valid.
  Seeder(Exec const& exec, Cuts const& cuts, std::size_t stage_bytes = default_stage_bytes);

  /// The arguments are those of Grid::build(). The last kernels may still be running on `exec` on return.
  Result find(Exec const& exec, Array<SpacePoint const, Exec> const& points,
              std::span<std::uint32_t const> event_starts = {});

 private:
  Result find_in_grid(Exec const& exec);
  bool try_range(Exec const& exec, MiddleRange range, DubletCounts& total);
  void plan_next_run(int middles, std::size_t bytes);

  std::size_t stage_bytes_;
  int run_length_ = is_gpu<Exec> ? 1 << 20 : 2048;
  double bytes_per_middle_ = 0;
  Grid<Exec> grid_;
  Dublets<Exec> dublets_;
  Triplets<Exec> triplets_;
  Confirmation<Exec> confirmation_;
  SeedList<Exec> seeds_;
};

}  // namespace kodet::seeding
