#include <kodet/seeding/ranking.hpp>
#include <kodet/seeding/selection.hpp>

namespace kodet::seeding {
namespace {

struct SelectSeeds {
  GridData grid;
  int first_middle;
  TripletData data;
  int most;
  Seed* seeds;
  std::int64_t const* offsets;

  KODET_FUNCTION void operator()(int task) const {
    int const count = data.counts[task];
    if (count == 0) return;
    Triplet const* const triplets = data.triplets + data.begins[task];
    int const middle = grid.middles[first_middle + task].point, wanted = kodet::min(count, most);
    HeaviestFirst order;
    // Each lane keeps one choice, so that the crew fetches the seeds' points together.
    for (int first = 0; first < wanted; first += crew::size) {
      int own = -1;
      for (int lane = 0; lane < kodet::min(crew::size, wanted - first); ++lane) {
        int const next = order.next(count, [&](int i) { return triplets[i].weight; });
        if (lane == crew::lane()) own = next;
      }
      if (own >= 0)
        seeds[offsets[task] + first + crew::lane()] =
            make_seed(grid, middle, triplets[own], triplets[own].weight);
    }
  }
};

}  // namespace

template <class Exec>
void select_seeds(Exec const& exec, Grid<Exec> const& grid, Triplets<Exec> const& triplets,
                  SeedList<Exec>& seeds) {
  ProfiledRegion const region("kodet::seeding::selection");
  int const most = kodet::min(grid.rules().selection.max_seeds, grid.rules().selection.max_plain);
  MiddleRange const range = triplets.range();
  auto const room = seeds.extend(exec, grid, range, triplets.data().counts, most);
  crew::for_each_task(exec, "kodet::seeding::select_seeds", range.count,
                      SelectSeeds{grid.data(), range.first, triplets.data(), most, room.seeds, room.offsets});
}

#define KODET_INSTANTIATE_SELECTION(Exec) \
  template void select_seeds(Exec const&, Grid<Exec> const&, Triplets<Exec> const&, SeedList<Exec>&);
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE_SELECTION)

}  // namespace kodet::seeding
