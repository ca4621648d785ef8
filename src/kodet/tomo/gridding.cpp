#include <algorithm>
#include <numeric>

#include <kodet/backends/crew_tasks.hpp>
#include <kodet/tomo/checks.hpp>
#include <kodet/tomo/gridding_kernels.hpp>

namespace kodet::tomo {
namespace {

/// The slices that share each weight, for a call on `count` of them.
constexpr int group_size(int count) { return count <= 2 ? 2 : 8; }

/// In cycles per pixel. Linear interpolation passes little beyond it.
constexpr double highest_frequency = 0.8;

int grid_size(Sampling const& sampling) { return quick_fft_length(max(3 * sampling.size / 2, 32)); }

/// The column under a pixel of the whole slice.
double column_under(Sampling const& sampling, Direction const& direction, double x, double y) {
  return direction.origin + (x - sampling.region.x) * direction.dx + (y - sampling.region.y) * direction.dy;
}

/// Long enough that no pixel sees the row's periodic copies.
int row_length(Sampling const& sampling) {
  double const middle = (sampling.size - 1) / 2.0;
  double length = sampling.columns;
  for (Direction const& direction : sampling.directions) {
    double const axis = column_under(sampling, direction, middle, middle);
    double const reach = middle * (std::abs(direction.dx) + std::abs(direction.dy));
    length = max(length, max(axis + reach, sampling.columns - 1 - axis + reach) + 4);
  }
  return quick_fft_length(static_cast<int>(length));
}

int highest_sample(int row_length) { return static_cast<int>(highest_frequency * row_length); }

/// For a pair of slices.
std::size_t transformed_values(Sampling const& sampling, int row_length, std::size_t grid_size) {
  return max(sampling.directions.size() * row_length, square(grid_size));
}

/// The most slices in a round of launches. Small ones fill the device only together.
template <class Exec>
int slices_in_round(Sampling const& sampling) {
  std::size_t const values = transformed_values(sampling, row_length(sampling), grid_size(sampling));
  return 8 * static_cast<int>(clamp<std::size_t>((is_gpu<Exec> ? 5 << 19 : 1 << 17) / values, 1, 128));
}

}  // namespace

template <class Exec>
FourierBackprojector<Exec>::FourierBackprojector(Exec const& exec, Sampling const& sampling)
    : sampling_(sampling),
      row_length_(row_length(sampling)),
      grid_size_(grid_size(sampling)),
      round_slices_(slices_in_round<Exec>(sampling)) {
  int const count = static_cast<int>(sampling.directions.size());
  int const steps = 8 * count;
  auto const step_of = [&](int i) {
    return static_cast<int>(steps * detail::turn_of(sampling.directions[i].dx, sampling.directions[i].dy));
  };
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return step_of(a) < step_of(b); });

  std::vector<detail::SpectrumLine> lines;
  std::vector<ComplexFloat> directions;
  std::vector<int> lines_before(steps + 2);
  int const middle = sampling.size / 2;
  for (int const i : order) {
    Direction const& direction = sampling.directions[i];
    lines.push_back({column_under(sampling, direction, middle, middle) / row_length_, i});
    directions.push_back({static_cast<float>(direction.dx), static_cast<float>(direction.dy)});
    ++lines_before[step_of(i) + 1];
  }
  std::partial_sum(lines_before.begin(), lines_before.end(), lines_before.begin());

  std::vector<float> gains(highest_sample(row_length_) + 1);
  for (std::size_t i = 0; i < gains.size(); ++i) {
    double const phase = pi * i / row_length_;
    gains[i] = (i == 0 ? 1 : square(std::sin(phase) / phase)) / row_length_;
  }
  lines_ = upload(exec, "kodet::tomo::lines", lines);
  directions_ = upload(exec, "kodet::tomo::directions", directions);
  lines_before_ = upload(exec, "kodet::tomo::lines_before", lines_before);
  gains_ = upload(exec, "kodet::tomo::gains", gains);
}

template <class Exec>
void FourierBackprojector<Exec>::apply(Exec const& exec, Stack<float const, Exec> const& sinograms,
                                       Stack<float, Exec> const& slices) {
  ProfiledRegion const profiled("kodet::tomo::FourierBackprojector");
  int const total = detail::require_shapes(sampling_, sinograms, slices);
  for (int first = 0; first < total; first += round_slices_) {
    int const count = min(round_slices_, total - first);
    auto const step = group_size(count) == 2 ? &FourierBackprojector::template apply_to_groups<2>
                                             : &FourierBackprojector::template apply_to_groups<8>;
    (this->*step)(exec, images_of(sinograms, first, count), images_of(slices, first, count));
  }
}

template <class Exec>
template <int Slices>
void FourierBackprojector<Exec>::apply_to_groups(Exec const& exec, Stack<float const, Exec> const& sinograms,
                                                 Stack<float, Exec> const& slices) {
  int const pairs = divide_up(slices.extent_int(0), 2);
  int const lines = lines_.extent_int(0);
  int const highest = gains_.extent_int(0) - 1;
  int const groups = divide_up(2 * pairs, Slices);
  ComplexFloat* const memory =
      reserve_stack<ComplexFloat>(exec, transformed_, "kodet::tomo::transformed", pairs, 1,
                                  transformed_values(sampling_, row_length_, grid_size_))
          .data();

  Stack<ComplexFloat, Exec> const rows(memory, pairs, lines, row_length_);
  for_each_pixel(exec, "kodet::tomo::pair_slices", pairs, lines, row_length_,
                 detail::PairSlices{sinograms, rows});
  fft_.rows(exec, rows, Fft<Exec>::forward);
  auto const samples =
      reserve_stack<float>(exec, samples_, "kodet::tomo::samples", groups * lines, 2 * highest + 1, Slices);
  for_each_pixel(exec, "kodet::tomo::sample_spectra", groups, lines, highest + 1,
                 detail::SampleSpectra<Slices>{rows, lines_.data(), gains_.data(), highest, samples});

  Stack<ComplexFloat, Exec> const grids(memory, pairs, grid_size_, grid_size_);
  float const spacing = static_cast<float>(grid_size_) / row_length_;
  int const core = is_gpu<Exec> ? min(max(lines / 48, 6), grid_size_ / 4) : 0;
  detail::GatherCells<Slices> const gather = {samples,
                                              directions_.data(),
                                              lines_before_.data(),
                                              lines,
                                              lines_before_.extent_int(0) - 2,
                                              core,
                                              spacing,
                                              1 / spacing,
                                              grids};
  crew::for_each_task(exec, "kodet::tomo::gather_core", groups * square(2 * core), gather);
  for_each_pixel(exec, "kodet::tomo::gather_cells", groups, grid_size_, grid_size_, gather);
  fft_.images(exec, grids, Fft<Exec>::backward);
  Region const& region = sampling_.region;
  int const middle = sampling_.size / 2;
  for_each_pixel(
      exec, "kodet::tomo::crop_grids", pairs, region.height, region.width,
      detail::CropGrids{grids, region.x - middle, region.y - middle, 1 / square<float>(grid_size_), slices});
}

template <class Exec>
std::size_t FourierBackprojector<Exec>::workspace_bytes(Sampling const& sampling, int slices) {
  int const length = row_length(sampling);
  int const count = min(slices, slices_in_round<Exec>(sampling));
  std::size_t const samples = sampling.directions.size() * (2 * highest_sample(length) + 1) *
                              divide_up(count, group_size(count)) * group_size(count);
  // cuFFT may need as much again as it transforms.
  std::size_t const transformed = transformed_values(sampling, length, grid_size(sampling)) *
                                  divide_up(count, 2) * (is_gpu<Exec> ? 2 : 1);
  return samples * sizeof(float) + transformed * sizeof(ComplexFloat);
}

#define KODET_INSTANTIATE(Exec) template class FourierBackprojector<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)
#undef KODET_INSTANTIATE

}  // namespace kodet::tomo
