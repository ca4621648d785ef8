#include <kodet/backends/crew_sort.hpp>
#include <kodet/seeding/dublets.hpp>
#include <kodet/seeding/frame.hpp>

namespace kodet::seeding {
namespace {

struct PointRun {
  int begin = 0, end = 0;
};

struct PartnerList {
  std::uint64_t begin = 0;
  int count = 0;
};

/// The cells in which a middle point seeks its partners on one side, phi bin by phi bin.
class Neighbourhood {
 public:
  KODET_FUNCTION Neighbourhood(GridData const& grid, GridRules const& rules, Middle const& middle, Side side)
      : grid_(grid),
        rules_(rules),
        event_(middle.event),
        first_z_(grid.z_bins[middle.z_bin].first_neighbour[side]),
        z_count_(grid.z_bins[middle.z_bin].neighbours[side]) {
    bool const whole_turn = 2 * rules.phi_neighbours >= rules.phi_bins;
    first_phi_ = whole_turn ? 0 : middle.phi_bin - rules.phi_neighbours;
    phi_count_ = whole_turn ? rules.phi_bins : 2 * rules.phi_neighbours + 1;
  }

  KODET_FUNCTION int size() const { return phi_count_ * z_count_; }

  /// The points of the i-th cell whose radius, less `r`, is within `dr`.
  KODET_FUNCTION PointRun points(int i, float r, Interval dr) const {
    int phi = first_phi_ + i / z_count_;
    phi += phi < 0 ? rules_.phi_bins : phi >= rules_.phi_bins ? -rules_.phi_bins : 0;
    int const cell =
        (event_ * rules_.phi_bins + phi) * rules_.z_bins + grid_.z_bins[first_z_ + i % z_count_].place;
    int const begin = grid_.cell_begin[cell];
    int count = grid_.cell_begin[cell + 1] - begin;
    if (count == 0) return {};
    // Two binary searches in step, so that their loads overlap. A vector does the last steps at once.
    constexpr int width = crew::vector_width, last_steps = width == 1 ? 1 : 2 * width;
    PointRun run{begin, begin};
    for (; count > last_steps; count -= count / 2) {
      int const step = count / 2;
      run.begin += step & -static_cast<int>(grid_.r[run.begin + step - 1] - r < dr.low);
      run.end += step & -static_cast<int>(grid_.r[run.end + step - 1] - r <= dr.high);
    }
    std::uint32_t too_low = 0, not_too_high = 0;
    for (int i = 0; i < last_steps; i += width) {
      too_low |= crew::bits_of(crew::load<crew::Floats>(grid_.r + run.begin + i) - r < dr.low) << i;
      not_too_high |= crew::bits_of(crew::load<crew::Floats>(grid_.r + run.end + i) - r <= dr.high) << i;
    }
    std::uint32_t const present = (1U << count) - 1;
    return {run.begin + crew::count_bits(too_low & present),
            run.end + crew::count_bits(not_too_high & present)};
  }

 private:
  GridData const& grid_;
  GridRules const& rules_;
  int event_, first_z_, z_count_, first_phi_, phi_count_;
};

/// Which of the points from `r` and `z` on line up with the middle point and the collision region.
KODET_FUNCTION std::uint32_t point_at_collisions(DubletRules const& rules, PointRZ middle, float const* r,
                                                 float const* z) {
  using crew::Floats;
  Floats const dr = crew::load<Floats>(r) - middle.r, dz = crew::load<Floats>(z) - middle.z;
  Floats const origin = middle.z * dr - middle.r * dz;
  return crew::bits_of((dz >= rules.dz.low) & (dz <= rules.dz.high) &
                       (crew::absolute(dz) <= rules.signed_cot_max * dr) &
                       (origin >= rules.z_origin.low * dr) & (origin <= rules.z_origin.high * dr));
}

/// Whether a track of at least minPt through both points can pass within impactMax of the beam.
KODET_FUNCTION bool can_reach_beam(TripletRules const& rules, MiddleFrame const& frame,
                                   MiddleFrame::Offset const& to, float sign) {
  float const impact = sign * rules.impact_max, w = frame.inverse_r;
  bool const straight = std::fabs(frame.rz.r * to.across) <= impact * to.along;
  float const grazing_v = (to.across > 0 ? -impact : impact) * (w * w);
  float const gradient = (to.across * to.inverse_square - grazing_v) / (to.along * to.inverse_square + w);
  float const intercept = grazing_v + gradient * w;
  return straight | !(intercept * intercept * rules.min_diameter_squared > 1 + gradient * gradient);
}

struct FindDublets {
  GridData grid;
  Rules rules;
  int first_middle;
  std::uint64_t *bottom_begins, *top_begins;
  std::uint32_t *bottom_counts, *top_counts;

  KODET_FUNCTION void operator()(int task, crew::Worker<int>& worker) const {
    Middle const middle = grid.middles[first_middle + task];
    PartnerList tops = partners<top_side>(middle, worker), bottoms;
    PointRZ const rz = grid.rz(middle.point);
    int const tops_needed = rules.selection.confirmation ? rules.selection.tops_needed(rz.r, rz.z) : 1;
    if (tops.count >= kodet::max(tops_needed, 1)) bottoms = partners<bottom_side>(middle, worker);
    if (crew::lane() != 0) return;
    bottom_begins[task] = bottoms.begin;
    bottom_counts[task] = bottoms.count;
    top_begins[task] = tops.begin;
    top_counts[task] = bottoms.count > 0 ? tops.count : 0;
  }

  template <Side side>
  KODET_FUNCTION PartnerList partners(Middle const& middle, crew::Worker<int>& worker) const {
    DubletRules const& cuts = side == top_side ? rules.tops : rules.bottoms;
    int const count = list_candidates(middle, side, cuts, worker);
    if (count == 0) return {};
    auto* const candidates = reinterpret_cast<int*>(worker.memory());
    std::uint64_t const list_bytes = sizeof(int) * (count + crew::vector_width - 1);
    std::uint64_t const sort_bytes = crew::sort_bytes(count);
    if (!worker.has_memory(list_bytes + sort_bytes)) return {};

    MiddleFrame const frame(grid, middle.point);
    PartnerList list;
    worker.with_fast_memory(sort_bytes, worker.memory() + list_bytes, [&](std::byte* memory) {
      auto* const slopes = reinterpret_cast<float*>(memory);
      if (rules.triplets.interaction_point_cut) {
        measure_slopes<true>(frame, cuts.sign, candidates, count, slopes);
      } else {
        measure_slopes<false>(frame, cuts.sign, candidates, count, slopes);
      }
      int const kept = crew::drop_infinite(slopes, candidates, count);
      if (kept == 0) return;
      auto const claim = worker.claim(kept);
      list = {claim.offset, kept};
      if (claim.items != nullptr)
        crew::sort(slopes, kept, [&](int rank, int i) { claim.items[rank] = candidates[i]; });
    });
    crew::sync();
    return list;
  }

  /// Lists the points that pass the cuts in r and z, at the start of the worker's memory.
  KODET_FUNCTION int list_candidates(Middle const& middle, Side side, DubletRules const cuts,
                                     crew::Worker<int> const& worker) const {
    Neighbourhood const cells(grid, rules.grid, middle, side);
    PointRZ const origin = grid.rz(middle.point);
    auto const passes = [=, r = grid.r, z = grid.z](int p) {
      return point_at_collisions(cuts, origin, r + p, z + p);
    };
    auto* const list = reinterpret_cast<int*>(worker.memory());
    int count = 0;
    // A lane that is alone searches several cells before it scans any, so that the searches overlap.
    constexpr int batch = crew::size == 1 ? 16 : 1;
    for (int first = 0; first < cells.size(); first += batch * crew::size) {
      PointRun runs[batch];
      std::uint32_t filled = 0;
      for (int i = 0; i < kodet::min(batch, cells.size() - first); ++i) {
        int const cell = first + i + crew::lane();
        if (cell < cells.size()) runs[i] = cells.points(cell, origin.r, cuts.dr);
        filled |= crew::ballot(runs[i].begin < runs[i].end) << i;
      }
      for (; filled != 0; filled &= filled - 1) {
        int const i = crew::lowest_bit(filled);
        int const begin = crew::broadcast(runs[i % batch].begin, i),
                  end = crew::broadcast(runs[i % batch].end, i);
        if (!worker.has_memory(sizeof(int) * (count + end - begin + crew::vector_width))) return 0;
        count = crew::append_if(begin, end, passes, list, count);
      }
    }
    crew::sync();
    return count;
  }

  /// A candidate that is no dublet after all gets a slope of infinity.
  template <bool interaction_point_cut>
  KODET_FUNCTION void measure_slopes(MiddleFrame const frame, float sign, int const* candidates, int count,
                                     float* slopes) const {
    TripletRules const cuts = rules.triplets;
    float const* const z = grid.z;
    crew::for_each_in(candidates, count, grid.xy, [=](int i, int p, PointXY const& xy) {
      MiddleFrame::Offset const to = frame.offset(xy.x, xy.y);
      float const slope = frame.slope(to, z[p], sign);
      bool kept = std::fabs(slope) < infinity;
      if (interaction_point_cut) kept &= can_reach_beam(cuts, frame, to, sign);
      slopes[i] = kept ? slope : infinity;
    });
  }
};

}  // namespace

template <class Exec>
std::size_t Dublets<Exec>::find(Exec const& exec, Grid<Exec> const& grid, MiddleRange range,
                                std::size_t limit) {
  ProfiledRegion const region("kodet::seeding::dublets");
  range_ = {range.first, 0};
  if (range.first < 0 || range.count < 0 || range.count > grid.middle_count() - range.first) {
    throw InputError("the grid has ", grid.middle_count(), " middle points, so not ", range.count, " from ",
                     range.first);
  }
  for (Side const side : {bottom_side, top_side}) {
    reserve<std::uint64_t>(exec, begins_[side], "kodet::seeding::dublet_begins", grid.middle_count());
    reserve<std::uint32_t>(exec, counts_[side], "kodet::seeding::dublet_counts", grid.middle_count());
  }
  FindDublets const task{grid.data(),
                         grid.rules(),
                         range.first,
                         begins_[bottom_side].data(),
                         begins_[top_side].data(),
                         counts_[bottom_side].data(),
                         counts_[top_side].data()};
  // On-chip memory comes out of the cache that the search needs, so take more only after long lists.
  int const on_chip_bytes = lists_are_long_ ? 7168 : 4096;
  std::size_t const bytes =
      pool_.run(exec, "kodet::seeding::find_dublets", range.count, on_chip_bytes, limit, task);
  lists_are_long_ = bytes > 200 * sizeof(int) * range.count;
  if (bytes <= limit) range_ = range;
  return bytes;
}

#define KODET_INSTANTIATE_DUBLETS(Exec) template class Dublets<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE_DUBLETS)

}  // namespace kodet::seeding
