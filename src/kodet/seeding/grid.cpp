#include <algorithm>

#include <kodet/backends/crew_tasks.hpp>
#include <kodet/backends/crew_vector.hpp>
#include <kodet/seeding/grid.hpp>
#include <kodet/seeding/search.hpp>

namespace kodet::seeding {
namespace {

/// A sort key is the cell, then the bits of the radius, which is never negative.
constexpr int radius_bits = 31;

KODET_FUNCTION std::uint32_t radius_of(std::uint64_t key) { return key & ((1U << radius_bits) - 1); }
KODET_FUNCTION int cell_of(std::uint64_t key) { return static_cast<int>(key >> radius_bits); }

/// The words of the summary. Minima are kept inverted, so that all can start at 0.
enum Word : int { inverted_first_fault, points_in_grid, middles_found, first_event_radii };

struct Binning {
  GridRules rules;
  ZBin const* z_bins;

  KODET_FUNCTION int cells_per_event() const { return rules.phi_bins * rules.z_bins; }

  /// -1 below the first bin.
  KODET_FUNCTION int z_bin(float z) const {
    return first_not(0, rules.z_bins, [&](int k) { return z_bins[k].lower_edge <= z; }) - 1;
  }

  /// -1 outside the range of phi.
  KODET_FUNCTION int phi_bin(double x, double y) const {
    // In double, so that every back end rounds to the same float.
    auto phi = static_cast<float>(std::atan2(y, x));
    if (phi == pi_f && rules.phi_max < pi_f) phi = -pi_f;
    if (phi < rules.phi_min || (phi >= rules.phi_max && phi != pi_f)) return -1;
    auto const bin = static_cast<int>((static_cast<double>(phi) - rules.phi_min) / rules.phi_width);
    return kodet::min(bin, rules.phi_bins - 1);
  }
};

struct MakeKeys {
  Binning binning;
  SpacePoint const* points;
  std::uint32_t const* event_starts;
  int events;
  std::uint64_t* keys;
  std::uint32_t* indices;
  std::uint32_t* summary;

  KODET_FUNCTION void operator()(std::int64_t i) const {
    SpacePoint const point = points[i];
    indices[i] = static_cast<std::uint32_t>(i);
    keys[i] = static_cast<std::uint64_t>(events * binning.cells_per_event()) << radius_bits;
    if (!(std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z) &&
          std::isfinite(point.var_r) && std::isfinite(point.var_z) && point.var_r >= 0 && point.var_z >= 0)) {
      Kokkos::atomic_fetch_max(&summary[inverted_first_fault], ~static_cast<std::uint32_t>(i));
      return;
    }
    double const x = point.x, y = point.y;
    auto const r = static_cast<float>(std::sqrt(x * x + y * y));
    int const phi_bin = binning.phi_bin(x, y), z_bin = binning.z_bin(point.z);
    if (phi_bin < 0 || z_bin < 0 || point.z >= binning.rules.z_max || r >= binning.rules.r_max) return;
    int const event = first_not(1, events, [&](int e) { return event_starts[e] <= i; }) - 1;
    int const cell =
        (event * binning.rules.phi_bins + phi_bin) * binning.rules.z_bins + binning.z_bins[z_bin].place;
    keys[i] = static_cast<std::uint64_t>(cell) << radius_bits | kodet::bit_cast<std::uint32_t>(r);
  }
};

/// Item i stores the i-th sorted point, and one item in `spacing` finds a cell.
struct FillCells {
  SpacePoint const* points;
  std::uint64_t const* keys;
  std::uint32_t const* indices;
  int point_count, cells, cells_per_event, spacing;
  float *r, *z;
  PointXY* xy;
  int* cell_begin;
  std::uint32_t* summary;

  KODET_FUNCTION void operator()(std::int64_t i) const {
    if (i < point_count) {
      SpacePoint const point = points[indices[i]];
      r[i] = kodet::bit_cast<float>(radius_of(keys[i]));
      z[i] = point.z;
      xy[i] = {point.x, point.y, point.var_r, point.var_z};
      note_radius(static_cast<int>(i));
    } else if (i < point_count + crew::overrun) {
      r[i] = z[i] = 0;
    }
    int const cell = static_cast<int>(i) / spacing;
    if (cell > cells || cell * spacing != i) return;
    cell_begin[cell] = first_not(0, point_count, [&](int p) { return cell_of(keys[p]) < cell; });
    if (cell == cells) summary[points_in_grid] = cell_begin[cell];
  }

  /// An event's extreme radii are at the ends of its cells.
  KODET_FUNCTION void note_radius(int i) const {
    int const cell = cell_of(keys[i]);
    bool const first = i == 0 || cell_of(keys[i - 1]) != cell,
               last = i + 1 == point_count || cell_of(keys[i + 1]) != cell;
    if (cell == cells || !(first || last)) return;
    std::uint32_t* const radii = summary + first_event_radii + 2 * (cell / cells_per_event);
    Kokkos::atomic_fetch_max(radii, ~radius_of(keys[i]));
    Kokkos::atomic_fetch_max(radii + 1, radius_of(keys[i]));
  }
};

struct ListMiddles {
  using value_type = int;

  Binning binning;
  GridData grid;
  std::uint64_t const* keys;
  int point_count, cells;
  float bottom_gap, top_gap;
  Middle* middles;
  std::uint32_t* summary;

  KODET_FUNCTION void operator()(std::int64_t i, int& count, bool final) const {
    if (int const cell = cell_of(keys[i]); cell < cells) {
      GridRules const& rules = binning.rules;
      int const column = cell / rules.z_bins;
      Middle const middle{static_cast<int>(i), column / rules.phi_bins, column % rules.phi_bins,
                          grid.z_bins[cell % rules.z_bins].placed_here};
      if (serves(middle, cell)) {
        if (final) middles[count] = middle;
        ++count;
      }
    }
    if (final && i + 1 == point_count) summary[middles_found] = count;
  }

  KODET_FUNCTION bool serves(Middle const& middle, int cell) const {
    ZBin const* const bin = grid.z_bins + middle.z_bin;
    std::uint32_t const* const radii = summary + first_event_radii + 2 * middle.event;
    float const lowest = kodet::bit_cast<float>(~radii[0]), highest = kodet::bit_cast<float>(radii[1]);
    float const r = grid.r[middle.point];
    if (!bin->supplies_middles || r - lowest < bottom_gap || highest - r < top_gap) return false;
    if (binning.rules.variable_middle_radii) {
      return Interval{2 * std::floor(lowest / 2) + binning.rules.middle_margin_low,
                      2 * std::floor(highest / 2) - binning.rules.middle_margin_high}
          .holds(r);
    }
    // As in ACTS, a cell whose innermost point lies on its lower edge takes the radii of the bin below.
    bool const on_edge = middle.z_bin > 0 && grid.z[grid.cell_begin[cell]] == bin->lower_edge;
    return (on_edge ? bin - 1 : bin)->middle_radii.holds(r);
  }
};

void require_events(std::span<std::uint32_t const> starts, std::size_t points, std::size_t cells_per_event) {
  if (points > max_points)
    throw InputError("there are ", points, " points; one call takes up to ", max_points);
  if (starts.empty()) return;
  if (starts.size() < 2 || starts.front() != 0 || starts.back() != points ||
      !std::is_sorted(starts.begin(), starts.end())) {
    throw InputError("event_starts must rise from 0 to the number of points, ", points,
                     ", and have one more entry than there are events");
  }
  if ((starts.size() - 1) * cells_per_event > max_points) {
    throw InputError("there are ", starts.size() - 1, " events; with these cuts one call takes up to ",
                     max_points / cells_per_event);
  }
}

}  // namespace

template <class Exec>
Grid<Exec>::Grid(Exec const& exec, Cuts const& cuts) {
  Plan const plan(cuts);
  rules_ = plan.rules;
  z_bins_ = upload(exec, "kodet::seeding::z_bins", plan.z_bins);
}

template <class Exec>
void Grid<Exec>::build(Exec const& exec, Array<SpacePoint const, Exec> const& points,
                       std::span<std::uint32_t const> event_starts) {
  ProfiledRegion const region("kodet::seeding::grid");
  point_count_ = middle_count_ = 0;
  Binning const binning{rules_.grid, z_bins_.data()};
  require_events(event_starts, points.size(), binning.cells_per_event());
  event_count_ = event_starts.empty() ? 1 : static_cast<int>(event_starts.size()) - 1;
  if (event_count_ > 1) {
    Kokkos::deep_copy(
        exec,
        reserve<std::uint32_t>(exec, event_starts_, "kodet::seeding::event_starts", event_starts.size()),
        HostSpan<std::uint32_t const>(event_starts.data(), event_starts.size()));
  }
  int const count = static_cast<int>(points.size()), cells = event_count_ * binning.cells_per_event();
  reserve<float>(exec, r_, "kodet::seeding::r", count + crew::overrun);
  reserve<float>(exec, z_, "kodet::seeding::z", count + crew::overrun);
  reserve<PointXY>(exec, xy_, "kodet::seeding::xy", count);
  reserve<int>(exec, cell_begin_, "kodet::seeding::cell_begin", cells + 1);
  reserve<Middle>(exec, middles_, "kodet::seeding::middles", count);
  auto const summary =
      reserve<std::uint32_t>(exec, summary_, "kodet::seeding::summary", first_event_radii + 2 * event_count_);
  Kokkos::deep_copy(exec, summary, 0);

  auto const unsorted = sorter_.input(exec, count);
  Kokkos::parallel_for("kodet::seeding::make_keys", crew::light_range(exec, count),
                       MakeKeys{binning, points.data(), event_starts_.data(), event_count_,
                                unsorted.keys.data(), unsorted.values.data(), summary.data()});
  auto const sorted = sorter_.sort(exec, radius_bits + crew::bit_width(cells));
  data_ = {r_.data(),          z_.data(),      xy_.data(),     sorted.values.data(),
           cell_begin_.data(), z_bins_.data(), middles_.data()};
  int const items = std::max(count + crew::overrun, cells + 1);
  // A CPU's first thread would otherwise find every cell.
  int const spacing = is_gpu<Exec> ? 1 : items / (cells + 1);
  Kokkos::parallel_for("kodet::seeding::fill_cells", crew::light_range(exec, items),
                       FillCells{points.data(), sorted.keys.data(), sorted.values.data(), count, cells,
                                 binning.cells_per_event(), spacing, r_.data(), z_.data(), xy_.data(),
                                 cell_begin_.data(), summary.data()});
  Kokkos::parallel_scan("kodet::seeding::list_middles", crew::light_range(exec, count),
                        ListMiddles{binning, data_, sorted.keys.data(), count, cells, -rules_.bottoms.dr.high,
                                    rules_.tops.dr.low, middles_.data(), summary.data()});

  std::uint32_t words[first_event_radii] = {};
  Kokkos::deep_copy(exec, HostSpan<std::uint32_t>(words, first_event_radii),
                    slice(summary, 0, first_event_radii));
  exec.fence();
  if (words[inverted_first_fault] != 0) {
    std::uint32_t const index = ~words[inverted_first_fault];
    SpacePoint const bad = download(exec, slice(points, index, index + 1))[0];
    throw InputError("point ", index, " is (", bad.x, ", ", bad.y, ", ", bad.z, ") with variances (",
                     bad.var_r, ", ", bad.var_z, "); all must be finite, and the variances not negative");
  }
  point_count_ = static_cast<int>(words[points_in_grid]);
  middle_count_ = static_cast<int>(words[middles_found]);
}

#define KODET_INSTANTIATE_GRID(Exec) template class Grid<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE_GRID)

}  // namespace kodet::seeding
