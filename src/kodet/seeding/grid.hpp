#pragma once

#include <span>

#include <kodet/backends/sort.hpp>
#include <kodet/seeding/plan.hpp>
#include <kodet/seeding/types.hpp>

namespace kodet::seeding {

/// The most points, and the most cells, of all the events in one call.
inline constexpr std::size_t max_points = 1 << 28;

struct PointRZ {
  float r, z;
};

/// What the search for partners does not read of a point.
struct alignas(16) PointXY {
  float x, y, var_r, var_z;
};

struct alignas(16) Middle {
  int point;
  int event;
  int phi_bin, z_bin;
};

/// A grid as kernels see it. The later stages name a point by its place here, where the points lie
/// cell by cell, and by rising radius within a cell.
struct GridData {
  float const *r, *z;
  PointXY const* xy;
  std::uint32_t const* input_index;
  int const* cell_begin;
  ZBin const* z_bins;
  Middle const* middles;  ///< In the order of their seeds.

  KODET_FUNCTION PointRZ rz(int point) const { return {r[point], z[point]}; }
};

/// The points of one or more events, sorted into cells of phi and z.
template <class Exec>
class Grid {
 public:
  /// Throws InputError if the cuts are not valid.
  Grid(Exec const& exec, Cuts const& cuts);

  /// Bins `points`, and waits. For many events, `event_starts` holds the index of each one's first point,
  /// and then the number of points. Throws InputError for a value that is not finite or a negative variance.
  void build(Exec const& exec, Array<SpacePoint const, Exec> const& points,
             std::span<std::uint32_t const> event_starts = {});

  Rules const& rules() const { return rules_; }
  GridData const& data() const { return data_; }
  int point_count() const { return point_count_; }
  int middle_count() const { return middle_count_; }
  int event_count() const { return event_count_; }
  /// Holds event_count() + 1 indices, if there is more than one event.
  std::uint32_t const* event_starts() const { return event_starts_.data(); }

 private:
  Rules rules_{};
  GridData data_{};
  int point_count_ = 0, middle_count_ = 0, event_count_ = 1;
  PairSorter<Exec, std::uint64_t> sorter_;
  Array<ZBin, Exec> z_bins_;
  Array<std::uint32_t, Exec> event_starts_;
  Array<float, Exec> r_, z_;
  Array<PointXY, Exec> xy_;
  Array<int, Exec> cell_begin_;
  Array<Middle, Exec> middles_;
  Array<std::uint32_t, Exec> summary_;
};

}  // namespace kodet::seeding
