#include <kodet/backends/crew_tasks.hpp>
#include <kodet/tomo/backproject_kernels.hpp>
#include <kodet/tomo/checks.hpp>
#include <kodet/tomo/groups.hpp>
#include <kodet/tomo/single_slice.hpp>

namespace kodet::tomo {
namespace {

using detail::SortedRow;
using detail::SortedRows;

template <class Exec>
using GroupShape = detail::TileShape<is_gpu<Exec>, detail::group_slices, is_gpu<Exec> ? 4 : 32>;
/// For a GPU, on slices that would leave much of the usual tiles empty.
using SmallShape = detail::TileShape<true, detail::group_slices, 4, 12>;
using SingleShape = detail::TileShape<true, 1, 32>;  ///< For a GPU.

/// The slices of one launch: enough to fill the device, and no more, since the table grows with them.
template <class Exec>
int batch_slices(Sampling const& sampling) {
  if (is_gpu<Exec>) return slices_at_once(sampling);
  return sampling.columns <= 1024 ? 32 : 8;
}

template <class Shape>
std::int64_t covered_pixels(Region const& region) {
  return std::int64_t{square(Shape::side)} * divide_up(region.width, Shape::side) *
         divide_up(region.height, Shape::side);
}

template <class Exec>
SortedRows<Exec> sort_rows(Exec const& exec, Sampling const& sampling, int stage) {
  SortedRows<Exec> sorted;
  std::vector<SortedRow> rows;
  for (int sector = 0; sector < 4; ++sector) {
    for (std::size_t i = 0; i < sampling.directions.size(); ++i) {
      auto [dx, dy, origin] = sampling.directions[i];
      bool const mirrored = dx < 0;
      if (mirrored) std::tie(dx, dy, origin) = std::tuple(-dx, -dy, sampling.columns - 1 - origin);
      if (detail::sector_of(dx, dy) != sector) continue;
      rows.push_back({{dx, dy, origin}, static_cast<int>(2 * i + (mirrored ? 1 : 0))});
    }
    sorted.sector_ends[sector] = divide_up<int>(rows.size(), stage);
    rows.resize(sorted.sector_ends[sector] * stage, {{}, -1});
  }
  // Windows beyond the last row's end read this one's margin.
  rows.push_back({{}, -1});
  sorted.rows = upload(exec, "kodet::tomo::sorted_rows", rows);
  return sorted;
}

template <class Shape, class Exec>
void backproject_groups(Exec const& exec, SortedRows<Exec> const& sorted, Array<float, Exec>& buffer,
                        Stack<float const, Exec> const& sinograms, Stack<float, Exec> const& slices) {
  int const groups = divide_up(slices.extent_int(0), Shape::slices);
  auto const table = reserve_stack<float>(exec, buffer, "kodet::tomo::table", groups, sorted.rows.size(),
                                          Shape::pitch(sinograms.extent_int(2)) * Shape::stride);
  for_each_pixel(exec, "kodet::tomo::fill_table", groups, table.extent(1),
                 table.extent(2) / Shape::stride * detail::FillTable<Shape>::runs,
                 detail::FillTable<Shape>{sinograms, sorted.rows.data(), table});

  using Schedule = Kokkos::Schedule<std::conditional_t<is_gpu<Exec>, Kokkos::Static, Kokkos::Dynamic>>;
  using Policy = Kokkos::TeamPolicy<Exec, Schedule, typename Shape::Bounds>;
  using Kernel = detail::BackprojectTiles<Shape, typename Policy::member_type>;
  auto const& ends = sorted.sector_ends;
  Kernel const kernel = {table,
                         sorted.rows.data(),
                         {ends[0], ends[1], ends[2], ends[3]},
                         divide_up(slices.extent_int(2), Shape::side),
                         divide_up(slices.extent_int(1), Shape::side),
                         slices};
  Policy policy(exec, groups * kernel.tiles_x * kernel.tiles_y, Shape::threads);
  policy.set_scratch_size(Shape::scratch_level, Kokkos::PerTeam(scratch_bytes(Kernel::scratch_size)));
  policy.set_chunk_size(1);
  Kokkos::parallel_for("kodet::tomo::backproject", policy, kernel);
}

template <class Exec>
void backproject_singly(Exec const& exec, Sampling const& sampling, Pixels<float const> const& sinograms,
                        Pixels<float> const& slices) {
  constexpr int side = detail::single_tile_side;
  int const across = divide_up(slices.columns, side);
  int const tiles = across * divide_up(slices.rows, side);
  crew::for_each_task(exec, "kodet::tomo::backproject", slices.images * tiles, [&](int task) {
    detail::backproject_tile(sampling, &sinograms(task / tiles, 0, 0), task % across * side,
                             task % tiles / across * side, &slices(task / tiles, 0, 0));
  });
}

}  // namespace

template <class Exec>
Backprojector<Exec>::Backprojector(Exec const& exec, Sampling const& sampling)
    : sampling_(sampling),
      rows_for_groups_(sort_rows(exec, sampling, GroupShape<Exec>::angles)),
      rows_for_singles_(is_gpu<Exec> ? sort_rows(exec, sampling, SingleShape::angles) : SortedRows<Exec>()) {}

template <class Exec>
void Backprojector<Exec>::apply(Exec const& exec, Stack<float const, Exec> const& sinograms,
                                Stack<float, Exec> const& slices) {
  ProfiledRegion const profiled("kodet::tomo::Backprojector");
  int const total = detail::require_shapes(sampling_, sinograms, slices);
  int const singles = detail::single_slices<Exec>(total);
  int const grouped = total - singles;
  int const batch = batch_slices<Exec>(sampling_);
  auto run = backproject_groups<GroupShape<Exec>, Exec>;
  if constexpr (is_gpu<Exec>) {
    if (4 * covered_pixels<SmallShape>(sampling_.region) <
        3 * covered_pixels<GroupShape<Exec>>(sampling_.region))
      run = backproject_groups<SmallShape, Exec>;
  }
  for (int first = 0; first < grouped; first += batch) {
    int const count = min(batch, grouped - first);
    run(exec, rows_for_groups_, table_, images_of(sinograms, first, count), images_of(slices, first, count));
  }
  if (singles == 0) return;
  auto const last_sinograms = images_of(sinograms, grouped, singles);
  auto const last_slices = images_of(slices, grouped, singles);
  if constexpr (is_gpu<Exec>) {
    backproject_groups<SingleShape>(exec, rows_for_singles_, table_, last_sinograms, last_slices);
  } else {
    backproject_singly(exec, sampling_, last_sinograms, last_slices);
  }
}

template <class Exec>
std::size_t Backprojector<Exec>::workspace_bytes(Sampling const& sampling, int slices) {
  using Shape = GroupShape<Exec>;
  bool const singly = detail::single_slices<Exec>(slices) == slices;
  if (!is_gpu<Exec> && singly) return 0;
  std::size_t const floats_per_bin =
      singly ? slices * SingleShape::stride
             : divide_up(min(slices, batch_slices<Exec>(sampling)), Shape::slices) * Shape::stride;
  std::size_t const rows = sampling.directions.size() + 4 * SingleShape::angles;
  return rows * Shape::pitch(sampling.columns) * floats_per_bin * sizeof(float);
}

#define KODET_INSTANTIATE(Exec) template class Backprojector<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)
#undef KODET_INSTANTIATE

}  // namespace kodet::tomo
