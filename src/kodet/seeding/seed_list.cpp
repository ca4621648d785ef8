#include <kodet/seeding/search.hpp>
#include <kodet/seeding/seed_list.hpp>

namespace kodet::seeding {
namespace {

struct PlaceSeeds {
  using value_type = std::int64_t;

  int const* counts;
  int most;
  std::int64_t* offsets;

  KODET_FUNCTION void operator()(std::int64_t i, std::int64_t& offset, bool final) const {
    if (final) offsets[i] = offset;
    offset += kodet::min(counts[i], most);
  }
};

struct FindEventStarts {
  Seed const* seeds;
  std::size_t count;
  std::uint32_t const* point_starts;
  int events;
  std::size_t* starts;

  KODET_FUNCTION void operator()(std::int64_t event) const {
    if (event == 0 || event == events) {
      starts[event] = event == 0 ? 0 : count;
    } else {
      starts[event] = first_not(std::size_t{0}, count,
                                [&](std::size_t i) { return seeds[i].middle < point_starts[event]; });
    }
  }
};

}  // namespace

template <class Exec>
typename SeedList<Exec>::Room SeedList<Exec>::extend(Exec const& exec, Grid<Exec> const& grid,
                                                     MiddleRange range, int const* counts, int most) {
  reserve<std::int64_t>(exec, offsets_, "kodet::seeding::seed_offsets", grid.middle_count());
  std::int64_t added = 0;
  if (range.count > 0) {
    Kokkos::parallel_scan("kodet::seeding::place_seeds", crew::light_range(exec, range.count),
                          PlaceSeeds{counts, most, offsets_.data()}, added);
  }
  if (std::size_t const size = size_ + added; size > seeds_.size()) {
    auto const larger = allocate<Seed>(exec, "kodet::seeding::seeds", size + size / 2);
    Kokkos::deep_copy(exec, slice(larger, 0, size_), slice(seeds_, 0, size_));
    exec.fence();
    seeds_ = larger;
  }
  Room const room{seeds_.data() + size_, offsets_.data()};
  size_ += added;
  return room;
}

template <class Exec>
Array<std::size_t const, Exec> SeedList<Exec>::event_starts(Exec const& exec, Grid<Exec> const& grid) {
  int const events = grid.event_count();
  auto const starts = reserve<std::size_t>(exec, event_starts_, "kodet::seeding::seed_starts", events + 1);
  Kokkos::parallel_for("kodet::seeding::find_event_starts", crew::light_range(exec, events + 1),
                       FindEventStarts{seeds_.data(), size_, grid.event_starts(), events, starts.data()});
  return starts;
}

#define KODET_INSTANTIATE_SEED_LIST(Exec) template class SeedList<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE_SEED_LIST)

}  // namespace kodet::seeding
