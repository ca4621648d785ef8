#pragma once

#include <kodet/seeding/dublets.hpp>

namespace kodet::seeding {

/// A bottom and a top dublet of one middle point that fit one helix. The triplets that share a bottom
/// form a group.
struct alignas(16) Triplet {
  int bottom, top;  ///< Places in the grid.
  float curvature;  ///< Signed; one over the diameter.
  float impact;
  float z_vertex;
  int group_size;
  float weight;    ///< Set by weigh_triplets().
  int supporters;  ///< Likewise.
};

/// The i-th middle of the range has counts[i] triplets, from triplets[begins[i]] on. Its groups are in the
/// order of its bottoms, and each is sorted by curvature.
struct TripletData {
  Triplet* triplets;
  std::uint64_t const* begins;
  int const* counts;
};

template <class Exec>
class Triplets {
 public:
  /// Finds the triplets of `dublets`, waits, and returns the bytes that they need.
  /// If that is above `limit` it keeps none, and a shorter range should be tried.
  std::size_t find(Exec const& exec, Grid<Exec> const& grid, Dublets<Exec> const& dublets,
                   std::size_t limit = no_limit);

  MiddleRange range() const { return range_; }
  TripletData data() const { return {pool_.output().data(), begins_.data(), counts_.data()}; }
  /// Every triplet's index is below this.
  std::size_t extent() const { return extent_; }
  std::size_t capacity() const { return pool_.output().size(); }

 private:
  MiddleRange range_;
  std::size_t extent_ = 0;
  crew::Pool<Exec, Triplet> pool_;
  Array<std::uint64_t, Exec> begins_;
  Array<int, Exec> counts_;
};

}  // namespace kodet::seeding
