#include <algorithm>
#include <bit>

#include <kodet/tomo/checks.hpp>
#include <kodet/tomo/project_kernels.hpp>

namespace kodet::tomo {
namespace {

using detail::MarchedRow;

/// A GPU thread reads four floats at once, and a CPU eight.
template <class Exec>
constexpr int thread_slices = is_gpu<Exec> ? 4 : 8;

/// Eight GPU threads read a whole line of the cache together.
template <class Exec>
constexpr int most_lanes = is_gpu<Exec> ? 8 : 1;

/// How the slices of one launch are laid out.
struct LineLayout {
  int slices;  ///< For each thread.
  int lanes;
  int groups;
  int size;

  int pitch() const { return (size + detail::zeros_in_line) * lanes * slices; }
};

/// For the first launch on `count` slices.
template <class Exec>
LineLayout line_layout(Sampling const& sampling, int count) {
  int const size = max(sampling.region.width, sampling.region.height);
  int const slices = count == 1 ? 1 : thread_slices<Exec>;
  int const lanes = min<int>(most_lanes<Exec>, std::bit_ceil<unsigned>(divide_up(count, slices)));
  // Small slices fill the device only together.
  int const most_groups = max((is_gpu<Exec> ? 1 << 18 : 1 << 16) / square(size), 1);
  return {slices, lanes, clamp(count / (slices * lanes), 1, most_groups), size};
}

template <int Slices, class Exec>
void project_groups(Exec const& exec, LineLayout const& layout, MarchedRow const* rows,
                    Array<float, Exec>& buffer, Stack<float const, Exec> const& slices,
                    Stack<float, Exec> const& sinograms) {
  detail::Lines<Slices> const lines = {reserve_stack<float>(exec, buffer, "kodet::tomo::lines",
                                                            2 * layout.groups, layout.size, layout.pitch()),
                                       std::countr_zero<unsigned>(layout.lanes)};
  int const padded = layout.size + detail::zeros_in_line;
  for_each_pixel(exec, "kodet::tomo::fill_lines", layout.groups, padded, padded * layout.lanes,
                 detail::FillLines<Slices>{slices, lines});

  constexpr int threads = is_gpu<Exec> ? 512 : 1;
  constexpr int angles = is_gpu<Exec> ? 8 : 1;
  detail::MarchGaps<Slices, is_gpu<Exec> ? 1 : 128, is_gpu<Exec>> const march = {
      lines, rows, sinograms, threads / angles / layout.lanes, angles};
  Kokkos::TeamPolicy<Exec, TileSchedule<Exec>, Kokkos::LaunchBounds<threads, 2>> policy(
      exec, layout.groups * march.teams_down() * march.teams_across(), threads);
  policy.set_chunk_size(1);
  Kokkos::parallel_for("kodet::tomo::project", policy, march);
}

std::vector<MarchedRow> marched_rows(Sampling const& sampling) {
  auto const fixed = [](double pixels) -> std::int64_t { return std::llround(std::ldexp(pixels, 32)); };
  std::vector<MarchedRow> rows;
  for (auto [across, along, origin] : sampling.directions) {
    bool const transposed = std::abs(along) > std::abs(across);
    if (transposed) std::swap(across, along);
    bool const mirrored = across < 0;
    if (mirrored) origin -= sampling.columns - 1;
    rows.push_back({fixed(-origin / across), fixed(1 / std::abs(across)), fixed(-along / across),
                    static_cast<int>(rows.size()), transposed, mirrored});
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
  Kokkos::deep_copy(exec, sinograms, 0.0F);
  for (int first = 0; first < total;) {
    LineLayout const layout = line_layout<Exec>(sampling_, total - first);
    int const count = min(layout.groups * layout.lanes * layout.slices, total - first);
    auto const run = count == 1 ? project_groups<1, Exec> : project_groups<thread_slices<Exec>, Exec>;
    run(exec, layout, rows_.data(), lines_, images_of(slices, first, count),
        images_of(sinograms, first, count));
    first += count;
  }
}

template <class Exec>
std::size_t Projector<Exec>::workspace_bytes(Sampling const& sampling, int slices) {
  LineLayout const layout = line_layout<Exec>(sampling, slices);
  return sizeof(float) * 2 * layout.groups * layout.size * layout.pitch();
}

#define KODET_INSTANTIATE(Exec) template class Projector<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)
#undef KODET_INSTANTIATE

}  // namespace kodet::tomo
