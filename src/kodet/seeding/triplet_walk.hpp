#pragma once

#include <kodet/seeding/search.hpp>
#include <kodet/seeding/triplet_cuts.hpp>

// Which pairs are tested follows ACTS. The bottoms, by rising slope, walk up the tops from a cursor. A kinked
// top ends the walk if it is steeper than the bottom, and otherwise moves the cursor for the later bottoms.
namespace kodet::seeding::detail {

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

struct Walk {
  int cursor;
  int triplets = 0;
  int last = -1;
};

/// Walks from the top `start`. The tests go a vector at a time from `next`, which may be earlier.
KODET_FUNCTION Walk walk_tops(BottomTest const& test, int bottom, ShapeList const& tops, int next, int start,
                              FoundList& found) {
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

/// For a crew of one lane.
KODET_FUNCTION void walk_in_turn(TripletRules const& rules, MiddleFrame const& frame,
                                 ShapeList const& bottoms, ShapeList const& tops, FoundList& found) {
  constexpr int width = crew::vector_width;
  int cursor = 0, skipped = 0;
  for (int first = 0; first < bottoms.count && skipped < tops.count && !found.is_hopeless(); first += width) {
    // These tests begin at older cursors, so they need not wait for the walks just before.
    Leads const leads(rules, frame, bottoms.load<crew::Floats>(first), tops, skipped);
    skipped = leads.start[width - 1];
    int const old_cursor = cursor;
    std::uint32_t const present = (1U << kodet::min(width, bottoms.count - first)) - 1;
    for (std::uint32_t open = leads.open & present; open != 0; open &= open - 1) {
      int const i = crew::lowest_bit(open), bottom = first + i;
      int const start = leads.start[i], offset = found.count;
      BottomTest const test{rules, frame, bottoms.load<float>(bottom)};
      Walk const walk =
          walk_tops(test, bottom, tops, kodet::max(start, old_cursor), kodet::max(start, cursor), found);
      if (walk.triplets > 0) found.groups[bottom] = {walk.last, offset, frame.z_vertex(test.bottom)};
      cursor = walk.cursor;
    }
  }
}

/// Each lane takes one bottom at a time.
KODET_FUNCTION void walk_side_by_side(TripletRules const& rules, GridData const& grid,
                                      MiddleFrame const& frame, int const* bottoms, int bottom_count,
                                      ShapeList const& tops, FoundList& found) {
  int cursor = 0;
  for (int first = 0; first < bottom_count && cursor < tops.count && !found.is_hopeless();
       first += crew::size) {
    int const bottom = first + crew::lane();
    int const point = bottoms[kodet::min(bottom, bottom_count - 1)];
    BottomTest const test{rules, frame, frame.shape(grid.xy[point], grid.z[point], -1)};
    auto const cursors = crew::prefix_max(cursor, cursor_left_by(test, tops, cursor));
    cursor = cursors.all;
    int const start = bottom < bottom_count ? cursors.before : tops.count, found_before = found.count;
    Walk const walk = walk_tops(test, bottom, tops, start, start, found);
    if (found.count == found_before) continue;
    int const offset = crew::prefix_sum(found_before, walk.triplets).before;
    if (walk.triplets > 0) found.groups[bottom] = {walk.last, offset, frame.z_vertex(test.bottom)};
  }
}

}  // namespace kodet::seeding::detail
