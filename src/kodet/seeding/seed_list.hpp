#pragma once

#include <kodet/seeding/triplets.hpp>

namespace kodet::seeding {

/// The seeds found so far, which the selection stages append to.
template <class Exec>
class SeedList {
 public:
  void clear() { size_ = 0; }
  Array<Seed const, Exec> seeds() const { return slice(seeds_, 0, size_); }

  /// Where the seeds of each middle point of a range go: the i-th's from seeds[offsets[i]] on.
  struct Room {
    Seed* seeds;
    std::int64_t const* offsets;
  };

  /// Makes room for min(counts[i], most) more seeds for each middle of `range`, and waits.
  Room extend(Exec const& exec, Grid<Exec> const& grid, MiddleRange range, int const* counts, int most);

  /// Enqueues the search for each event's first seed. A last entry is the number of seeds.
  Array<std::size_t const, Exec> event_starts(Exec const& exec, Grid<Exec> const& grid);

 private:
  Array<Seed, Exec> seeds_;
  std::size_t size_ = 0;
  Array<std::int64_t, Exec> offsets_;
  Array<std::size_t, Exec> event_starts_;
};

KODET_FUNCTION Seed make_seed(GridData const& grid, int middle, Triplet const& triplet, float quality) {
  return {grid.input_index[triplet.bottom], grid.input_index[middle], grid.input_index[triplet.top], quality,
          triplet.z_vertex};
}

}  // namespace kodet::seeding
