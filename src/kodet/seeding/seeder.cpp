#include <algorithm>

#include <kodet/backends/out_of_memory.hpp>
#include <kodet/core/stop.hpp>
#include <kodet/seeding/seeder.hpp>

namespace kodet::seeding {

template <class Exec>
Seeder<Exec>::Seeder(Exec const& exec, Cuts const& cuts, std::size_t stage_bytes)
    // The stages and their work space take up to seven times this.
    : stage_bytes_(std::min(stage_bytes, free_device_bytes(exec) / 8)), grid_(exec, cuts) {}

template <class Exec>
typename Seeder<Exec>::Result Seeder<Exec>::find(Exec const& exec,
                                                 Array<SpacePoint const, Exec> const& points,
                                                 std::span<std::uint32_t const> event_starts) {
  ProfiledRegion const region("kodet::seeding::find");
  constexpr char const* advice = "give fewer points in one call, or tighter cuts";
  constexpr std::size_t least_stage_bytes = 4 << 20;
  with_memory_advice(exec, advice, [&] { grid_.build(exec, points, event_starts); });
  while (true) {
    try {
      return with_memory_advice(exec, advice, [&] { return find_in_grid(exec); });
    } catch (OutOfMemory const&) {
      dublets_ = {};
      triplets_ = {};
      confirmation_ = {};
      if (stage_bytes_ <= least_stage_bytes) throw;
      stage_bytes_ /= 4;
    }
  }
}

template <class Exec>
typename Seeder<Exec>::Result Seeder<Exec>::find_in_grid(Exec const& exec) {
  seeds_.clear();
  Statistics statistics{
      static_cast<std::size_t>(grid_.point_count()), static_cast<std::size_t>(grid_.middle_count()), {}};
  for (int first = 0; first < grid_.middle_count();) {
    StopCheck::poll();
    MiddleRange const range{first, std::min(run_length_, grid_.middle_count() - first)};
    if (try_range(exec, range, statistics.counts)) first += range.count;
  }
  return {seeds_.seeds(), seeds_.event_starts(exec, grid_), statistics};
}

template <class Exec>
bool Seeder<Exec>::try_range(Exec const& exec, MiddleRange range, DubletCounts& total) {
  // A single middle point gets whatever it needs.
  std::size_t const limit = range.count == 1 ? no_limit : stage_bytes_;
  std::size_t bytes = dublets_.find(exec, grid_, range, limit);
  DubletCounts counts;
  if (bytes <= limit) {
    counts = count_dublets(exec, dublets_.counts(bottom_side), dublets_.counts(top_side));
    bytes = std::max(bytes, triplets_.find(exec, grid_, dublets_, limit));
  }
  plan_next_run(range.count, bytes);
  if (bytes > limit) return false;

  merge_counts(total, counts);
  weigh_triplets(exec, grid_, triplets_);
  if (grid_.rules().selection.confirmation) {
    confirmation_.select(exec, grid_, triplets_, seeds_);
  } else {
    select_seeds(exec, grid_, triplets_, seeds_);
  }
  return true;
}

template <class Exec>
void Seeder<Exec>::plan_next_run(int middles, std::size_t bytes) {
  // Density varies from run to run and one that overflows is wasted, so the densest is forgotten only slowly.
  constexpr double aim = 0.8, memory = 0.97, most_growth = 32;
  double const density = static_cast<double>(bytes + 1) / middles;
  // The mostly unfilled blocks of a short last run would make it look dense.
  if (middles < run_length_ && bytes <= stage_bytes_) return;
  bytes_per_middle_ = std::max(density, memory * bytes_per_middle_);
  double const length =
      std::min(aim * static_cast<double>(stage_bytes_) / bytes_per_middle_, most_growth * middles);
  run_length_ = static_cast<int>(std::clamp<double>(length, 1, max_points));
}

#define KODET_INSTANTIATE_SEEDER(Exec) template class Seeder<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE_SEEDER)

}  // namespace kodet::seeding
