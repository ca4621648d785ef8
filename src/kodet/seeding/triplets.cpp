#include <kodet/seeding/search.hpp>
#include <kodet/seeding/triplet_cuts.hpp>
#include <kodet/seeding/triplets.hpp>

// Which pairs are tested follows ACTS. The bottoms, by rising slope, walk up the tops from a cursor. A kinked
// top ends the walk if it is steeper than the bottom, and otherwise moves the cursor for the later bottoms.
namespace kodet::seeding {
namespace {

/// A triplet before its place is known. Those of one bottom form a chain.
struct Found {
  int bottom, top;  ///< Places in the middle's lists.
  float curvature, impact;
  int previous;
};

struct Group {
  int last, offset;
  float z_vertex;
};

/// The triplets of one middle point, in its crew's memory. It counts on when that is full.
struct FoundList {
  Group* groups;  ///< One for each bottom.
  Found* entries;
  int capacity;
  int count = 0;

  /// Far beyond what a crew's memory can hold, and short of overflow.
  KODET_FUNCTION bool is_hopeless() const { return count > 1 << 27; }
};

/// Where a bottom's walk would leave the cursor, found without the walks before it.
KODET_FUNCTION int cursor_left_by(BottomTest const& test, ShapeList const& tops, int cursor) {
  float const slope = test.bottom.slope;
  for (int top = first_not(cursor, tops.count, [&](int t) { return tops.slope(t) <= slope; });
       top-- > cursor;) {
    Verdicts const verdicts = test.judge(tops, top);
    if (verdicts.kinked() != 0) return verdicts.cursor_after(top, 1);
  }
  return cursor;
}

/// The beginnings of a vector of bottoms' walks. Most only pass tops that are kinked for any pt, and end.
struct Leads {
  int start[crew::vector_width];  ///< The cursor is at least here when each has passed those.
  std::uint32_t open = 0;         ///< The bottoms whose walks go on.

  KODET_FUNCTION Leads(TripletRules const& rules, MiddleFrame const& frame,
                       Shape<crew::Floats> const& bottoms, ShapeList const& tops, int cursor) {
    constexpr int width = crew::vector_width;
    int passed[width] = {};
    std::uint32_t passing = (1U << width) - 1;
    for (int top = cursor; top < tops.count && passing != 0; ++top) {
      Kink const kink(rules, frame, bottoms, tops.load<float>(top));
      open |= passing & ~kink.too_large_for_any_pt;
      passing &= kink.too_large_for_any_pt & ~kink.steeper;
      crew::add_bits(passed, passing);
    }
    for (int i = 0, most = 0; i < width; ++i) {
      most = kodet::max(most, passed[i]);
      start[i] = cursor + most;
    }
  }
};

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
        walk_in_turn(frame, bottom_shapes, shapes, found);
      } else {
        walk_side_by_side(frame, bottoms, bottom_count, shapes, found);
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

  KODET_FUNCTION void walk_in_turn(MiddleFrame const& frame, ShapeList const& bottoms, ShapeList const& tops,
                                   FoundList& found) const {
    constexpr int width = crew::vector_width;
    int cursor = 0, skipped = 0;
    for (int first = 0; first < bottoms.count && skipped < tops.count && !found.is_hopeless();
         first += width) {
      // These tests begin at older cursors, so they need not wait for the walks just before.
      Leads const leads(rules, frame, bottoms.load<crew::Floats>(first), tops, skipped);
      skipped = leads.start[width - 1];
      int const old_cursor = cursor;
      std::uint32_t const present = (1U << kodet::min(width, bottoms.count - first)) - 1;
      for (std::uint32_t open = leads.open & present; open != 0; open &= open - 1) {
        int const start = leads.start[crew::lowest_bit(open)], bottom = first + crew::lowest_bit(open),
                  offset = found.count;
        BottomTest const test{rules, frame, bottoms.load<float>(bottom)};
        Walk const walk =
            walk_tops(test, bottom, tops, kodet::max(start, old_cursor), kodet::max(start, cursor), found);
        if (walk.triplets > 0) found.groups[bottom] = {walk.last, offset, frame.z_vertex(test.bottom)};
        cursor = walk.cursor;
      }
    }
  }

  /// Each lane takes one bottom at a time.
  KODET_FUNCTION void walk_side_by_side(MiddleFrame const& frame, int const* bottoms, int bottom_count,
                                        ShapeList const& tops, FoundList& found) const {
    int cursor = 0;
    for (int first = 0; first < bottom_count && cursor < tops.count && !found.is_hopeless();
         first += crew::size) {
      int const bottom = first + crew::lane();
      BottomTest const test{rules, frame,
                            frame.shape(grid, bottoms[kodet::min(bottom, bottom_count - 1)], -1)};
      auto const cursors = crew::prefix_max(cursor, cursor_left_by(test, tops, cursor));
      cursor = cursors.all;
      int const start = bottom < bottom_count ? cursors.before : tops.count, found_before = found.count;
      Walk const walk = walk_tops(test, bottom, tops, start, start, found);
      if (found.count == found_before) continue;
      int const offset = crew::prefix_sum(found_before, walk.triplets).before;
      if (walk.triplets > 0) found.groups[bottom] = {walk.last, offset, frame.z_vertex(test.bottom)};
    }
  }

  struct Walk {
    int cursor;
    int triplets = 0;
    int last = -1;
  };

  /// Walks from the top `start`. The tests go a vector at a time from `next`, which may be earlier.
  KODET_FUNCTION static Walk walk_tops(BottomTest const& test, int bottom, ShapeList const& tops, int next,
                                       int start, FoundList& found) {
    constexpr int width = crew::vector_width;
    Walk walk{start};
    for (bool walking = next < tops.count; crew::any(walking);) {
      // A lane that is done stays with the others, on a top that is safe to read.
      int const first = walking ? next : 0;
      auto const before = [&](int top) { return (1U << clamp<std::int64_t>(top - first, 0, width)) - 1; };
      std::uint32_t const present = !walking ? 0 : width == 1 ? 1 : before(tops.count) & ~before(start);
      Verdicts const verdicts = test.judge(tops, first);
      std::uint32_t const ends = verdicts.kinked() & verdicts.steeper & present;
      std::uint32_t const reached = before_first(ends) & present;
      walk.cursor = kodet::max(walk.cursor, verdicts.cursor_after(first, reached));

      for (std::uint32_t passed = verdicts.passed & reached;
           std::uint32_t const votes = crew::ballot(passed != 0);) {
        if (passed != 0) {
          int const top = width == 1 ? first : first + crew::lowest_bit(passed);
          int const slot = found.count + crew::count_before(votes);
          Circle<float> const circle(test.bottom, tops.load<float>(top));
          if (slot < found.capacity)
            found.entries[slot] = {bottom, top, circle.curvature(),
                                   std::fabs(circle.signed_impact(test.frame.rz.r)), walk.last};
          walk.last = slot;
          ++walk.triplets;
        }
        found.count += crew::count_bits(votes);
        if (width == 1) break;
        passed &= passed - 1;
      }
      next += width;
      walking = walking & (ends == 0) & (next < tops.count);
    }
    return walk;
  }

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
