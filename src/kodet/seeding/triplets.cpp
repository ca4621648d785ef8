#include <kodet/seeding/triplet_walk.hpp>
#include <kodet/seeding/triplets.hpp>

namespace kodet::seeding {
namespace {

using detail::Found;
using detail::FoundList;
using detail::Group;

struct FindTriplets {
  GridData grid;
  TripletRules rules;
  int first_middle;
  DubletData bottom_dublets, top_dublets;
  std::uint64_t* begins;
  int* counts;

  KODET_FUNCTION void operator()(int task, crew::Worker<Triplet>& worker) const {
    if (crew::lane() == 0) counts[task] = 0;
    auto const bottom_count = static_cast<int>(bottom_dublets.counts[task]);
    auto const top_count = static_cast<int>(top_dublets.counts[task]);
    if (bottom_count == 0) return;
    int const* const bottoms = bottom_dublets.partners + bottom_dublets.begins[task];
    int const* const tops = top_dublets.partners + top_dublets.begins[task];
    MiddleFrame const frame(grid, grid.middles[first_middle + task].point);

    std::size_t const top_bytes = ShapeList::bytes(top_count);
    std::size_t const shape_bytes = top_bytes + (crew::size == 1 ? ShapeList::bytes(bottom_count) : 0);
    std::size_t const fixed_bytes = shape_bytes + sizeof(Group) * bottom_count;
    if (!worker.has_memory(fixed_bytes)) return;
    FoundList found{
        reinterpret_cast<Group*>(worker.memory() + shape_bytes),
        reinterpret_cast<Found*>(worker.memory() + fixed_bytes),
        static_cast<int>(static_cast<std::uint32_t>(worker.memory_bytes() - fixed_bytes) / sizeof(Found))};
    worker.with_fast_memory(top_bytes, worker.memory(), [&](std::byte* memory) {
      ShapeList const shapes{reinterpret_cast<float*>(memory), top_count};
      shapes.fill(grid, frame, tops, 1);
      if constexpr (crew::size == 1) {
        ShapeList const bottom_shapes{reinterpret_cast<float*>(memory + top_bytes), bottom_count};
        bottom_shapes.fill(grid, frame, bottoms, -1);
        walk_in_turn(rules, frame, bottom_shapes, shapes, found);
      } else {
        walk_side_by_side(rules, grid, frame, bottoms, bottom_count, shapes, found);
      }
    });
    if (found.count == 0 || !worker.has_memory(fixed_bytes + sizeof(Found) * found.count)) return;

    auto const claim = worker.claim(found.count);
    if (claim.items == nullptr) return;
    crew::sync();
    for (int i = crew::lane(); i < found.count; i += crew::size) store(found, i, bottoms, tops, claim.items);
    if (crew::lane() != 0) return;
    begins[task] = claim.offset;
    counts[task] = found.count;
  }

  /// Puts the i-th triplet found in its place by curvature within its group.
  KODET_FUNCTION static void store(FoundList const& found, int i, int const* bottoms, int const* tops,
                                   Triplet* triplets) {
    Found const entry = found.entries[i];
    Group const group = found.groups[entry.bottom];
    int rank = 0, size = 0;
    for (int j = group.last; j >= 0; j = found.entries[j].previous, ++size) {
      float const other = found.entries[j].curvature;
      rank += static_cast<int>((other < entry.curvature) | ((other == entry.curvature) & (j < i)));
    }
    triplets[group.offset + rank] = {
        bottoms[entry.bottom], tops[entry.top], entry.curvature, entry.impact, group.z_vertex, size, 0, 0};
  }
};

}  // namespace

template <class Exec>
std::size_t Triplets<Exec>::find(Exec const& exec, Grid<Exec> const& grid, Dublets<Exec> const& dublets,
                                 std::size_t limit) {
  ProfiledRegion const region("kodet::seeding::triplets");
  MiddleRange const range = dublets.range();
  range_ = {range.first, 0};
  extent_ = 0;
  reserve<std::uint64_t>(exec, begins_, "kodet::seeding::triplet_begins", grid.middle_count());
  reserve<int>(exec, counts_, "kodet::seeding::triplet_counts", grid.middle_count());
  FindTriplets const task{
      grid.data(),    grid.rules().triplets, range.first, dublets.data(bottom_side), dublets.data(top_side),
      begins_.data(), counts_.data()};
  constexpr int on_chip_bytes = 5120;
  std::size_t const bytes =
      pool_.run(exec, "kodet::seeding::find_triplets", range.count, on_chip_bytes, limit, task);
  if (bytes <= limit) {
    range_ = range;
    extent_ = kodet::min(bytes / sizeof(Triplet), capacity());
  }
  return bytes;
}

#define KODET_INSTANTIATE_TRIPLETS(Exec) template class Triplets<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE_TRIPLETS)

}  // namespace kodet::seeding
