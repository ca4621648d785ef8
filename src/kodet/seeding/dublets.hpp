#pragma once

#include <limits>

#include <kodet/backends/crew_pool.hpp>
#include <kodet/seeding/grid.hpp>

namespace kodet::seeding {

/// A run of a grid's middle points.
struct MiddleRange {
  int first = 0, count = 0;
};

inline constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

/// One side's dublets as kernels see them. The i-th middle of the range has counts[i] partners, from
/// partners[begins[i]] on, by rising slope. A middle that can have no triplet has none on either side.
struct DubletData {
  int const* partners;
  std::uint64_t const* begins;
  std::uint32_t const* counts;
};

/// The pairs of a middle point and a point inside (bottom) or outside it (top) that pass the cuts.
template <class Exec>
class Dublets {
 public:
  /// Finds the dublets of `range`, waits, and returns the bytes that they need.
  /// If that is above `limit` it keeps none, and a shorter range should be tried.
  std::size_t find(Exec const& exec, Grid<Exec> const& grid, MiddleRange range, std::size_t limit = no_limit);

  MiddleRange range() const { return range_; }
  Array<std::uint32_t const, Exec> counts(Side side) const { return slice(counts_[side], 0, range_.count); }
  DubletData data(Side side) const {
    return {pool_.output().data(), begins_[side].data(), counts_[side].data()};
  }

 private:
  MiddleRange range_;
  bool lists_are_long_ = false;
  crew::Pool<Exec, int> pool_;
  Array<std::uint64_t, Exec> begins_[2];
  Array<std::uint32_t, Exec> counts_[2];
};

}  // namespace kodet::seeding
