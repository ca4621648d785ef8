#include <algorithm>

#include <kodet/tomo/checks.hpp>
#include <kodet/tomo/groups.hpp>
#include <kodet/tomo/project_kernels.hpp>

namespace kodet::tomo {
namespace {

using detail::MarchedRow;

/// Projects slices in groups of `Group`, as many in a round of launches as fill the device.
template <class Exec, int Group>
class Rounds {
 public:
  Rounds(Sampling const& sampling, int slices) : angles_(static_cast<int>(sampling.directions.size())) {
    // Projections that lie far apart share their pixels only within a narrow band, and a CPU's cache is
    // small.
    int const size = max(sampling.region.width, sampling.region.height);
    int const bands = divide_up(size, min(2 * angles_ + 128, is_gpu<Exec> ? size : 512));
    int const band_lines = divide_up(size, bands * Tracks::step) * Tracks::step;
    tracks_ = {size, band_lines, divide_up(size, band_lines)};
    constexpr std::size_t enough_floats = is_gpu<Exec> ? 1 << 27 : 1 << 22;
    angles_at_once_ = min<std::size_t>(max<std::size_t>(enough_floats / share_floats(), 64), angles_);
    groups_ = min<std::size_t>(max<std::size_t>(enough_floats / group_floats(), 1), divide_up(slices, Group));
  }

  std::size_t workspace_floats() const { return groups_ * group_floats(); }

  void apply(Exec const& exec, MarchedRow const* rows, float* workspace,
             Stack<float const, Exec> const& slices, Stack<float, Exec> const& sinograms) const {
    int const side = tracks_.side(), rays = sinograms.extent_int(2), total = slices.extent_int(0);
    for (int first = 0; first < total; first += groups_ * Group) {
      int const count = min(groups_ * Group, total - first), groups = divide_up(count, Group);
      Stack<float, Exec> const lines(workspace, 2 * groups, side, side * Group);
      for_each_pixel(exec, "kodet::tomo::fill_lines", groups, side / Tracks::fill_rows, side * Tracks::lanes,
                     detail::FillLines<Tracks>{images_of(slices, first, count), lines});
      for (int angle = 0; angle < angles_; angle += angles_at_once_) {
        int const angles = min(angles_at_once_, angles_ - angle);
        Stack<float, Exec> const shares(workspace + lines.size(), groups * tracks_.bands, angles,
                                        3 * tracks_.count() * Group);
        launch(exec, {tracks_, rows + angle, rays, lines, shares});
        for_each_pixel(
            exec, "kodet::tomo::gather_rays", groups, angles, rays * Tracks::lanes,
            detail::GatherRays<Tracks>{tracks_, rows + angle, shares, images_of(sinograms, first, count)});
      }
    }
  }

 private:
  using Tracks = detail::Tracks<is_gpu<Exec>, Group>;
  using March = detail::MarchTracks<Tracks>;

  /// For one projection of a group.
  std::size_t share_floats() const { return std::size_t{3} * tracks_.bands * tracks_.count() * Group; }
  std::size_t group_floats() const {
    return 2 * square<std::size_t>(tracks_.side()) * Group + angles_at_once_ * share_floats();
  }

  static void launch(Exec const& exec, March const& march) {
    char const* const label = "kodet::tomo::project";
    int const tiles = march.shares.images * march.tiles_down * march.tiles_across;
    if constexpr (is_gpu<Exec>) {
      // With 128 registers, all of a step's loads are under way together.
      constexpr int threads = Tracks::tile_angles * Tracks::tile_width;
      Kokkos::parallel_for(
          label,
          Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<threads, Group == 1 ? 8 : 4>>(exec, tiles, threads),
          march);
    } else {
      crew::for_each_task(exec, label, tiles, [&](int tile) { march.on_one_thread(tile); });
    }
  }

  int angles_;
  int angles_at_once_;
  Tracks tracks_;
  int groups_;
};

/// For a call on `total` slices.
template <class Exec>
struct Plan {
  Plan(Sampling const& sampling, int total)
      : grouped(total - detail::single_slices<Exec>(total)),
        groups(sampling, grouped),
        singles(sampling, total - grouped) {}

  std::size_t workspace_floats() const { return max(groups.workspace_floats(), singles.workspace_floats()); }

  int grouped;
  Rounds<Exec, detail::group_slices> groups;
  Rounds<Exec, 1> singles;
};

std::vector<MarchedRow> marched_rows(Sampling const& sampling) {
  auto const fixed = [](double value) -> std::int64_t { return std::llround(std::ldexp(value, 32)); };
  std::vector<MarchedRow> rows;
  for (auto [across, along, origin] : sampling.directions) {
    bool const transposed = std::abs(along) > std::abs(across);
    if (transposed) std::swap(across, along);
    bool const mirrored = across < 0;
    if (mirrored)
      std::tie(across, along, origin) = std::tuple(-across, -along, sampling.columns - 1 - origin);
    rows.push_back({fixed(origin), fixed(across), fixed(along), fixed(-along / across),
                    static_cast<float>(1 / across), static_cast<int>(rows.size()), transposed, mirrored});
  }
  std::stable_sort(rows.begin(), rows.end(), [](MarchedRow const& a, MarchedRow const& b) {
    return std::pair(a.transposed, a.slope) < std::pair(b.transposed, b.slope);
  });
  return rows;
}

}  // namespace

template <class Exec>
Projector<Exec>::Projector(Exec const& exec, Sampling const& sampling)
    : sampling_(sampling), rows_(upload(exec, "kodet::tomo::marched_rows", marched_rows(sampling))) {}

template <class Exec>
void Projector<Exec>::apply(Exec const& exec, Stack<float const, Exec> const& slices,
                            Stack<float, Exec> const& sinograms) {
  ProfiledRegion const profiled("kodet::tomo::Projector");
  int const total = detail::require_shapes(sampling_, sinograms, slices);
  Plan<Exec> const plan(sampling_, total);
  float* const workspace =
      reserve_stack<float>(exec, workspace_, "kodet::tomo::tracks", 1, 1, plan.workspace_floats()).data();
  auto const run = [&](auto const& rounds, int first, int count) {
    rounds.apply(exec, rows_.data(), workspace, images_of(slices, first, count),
                 images_of(sinograms, first, count));
  };
  run(plan.groups, 0, plan.grouped);
  run(plan.singles, plan.grouped, total - plan.grouped);
}

template <class Exec>
std::size_t Projector<Exec>::workspace_bytes(Sampling const& sampling, int slices) {
  return sizeof(float) * Plan<Exec>(sampling, slices).workspace_floats();
}

#define KODET_INSTANTIATE(Exec) template class Projector<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)
#undef KODET_INSTANTIATE

}  // namespace kodet::tomo
