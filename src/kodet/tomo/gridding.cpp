#include <algorithm>
#include <numeric>

#include <kodet/tomo/gridding_kernels.hpp>

namespace kodet::tomo {
namespace {

using detail::gridded_slices;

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

std::size_t transformed_values(Sampling const& sampling, int row_length, std::size_t grid_size) {
  return max(sampling.directions.size() * row_length, square(grid_size)) * (gridded_slices / 2);
}

}  // namespace

template <class Exec>
FourierBackprojector<Exec>::FourierBackprojector(Exec const& exec, Sampling const& sampling)
    : sampling_(sampling), row_length_(row_length(sampling)), grid_size_(grid_size(sampling)) {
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
  int const total = sinograms.extent_int(0);
  require_shape(sinograms, "sinograms", total, lines_.size(), sampling_.columns);
  require_shape(slices, "slices", total, sampling_.region.height, sampling_.region.width);
  for (int first = 0; first < total; first += gridded_slices) {
    int const count = min(gridded_slices, total - first);
    apply_to_group(exec, images_of(sinograms, first, count), images_of(slices, first, count));
  }
}

template <class Exec>
void FourierBackprojector<Exec>::apply_to_group(Exec const& exec, Stack<float const, Exec> const& sinograms,
                                                Stack<float, Exec> const& slices) {
  int const pairs = divide_up(slices.extent_int(0), 2);
  int const lines = lines_.extent_int(0);
  int const highest = gains_.extent_int(0) - 1;
  ComplexFloat* const memory = reserve<ComplexFloat>(exec, transformed_, "kodet::tomo::transformed",
                                                     transformed_values(sampling_, row_length_, grid_size_))
                                   .data();

  Stack<ComplexFloat, Exec> const rows(memory, pairs, lines, row_length_);
  for_each_pixel(exec, "kodet::tomo::pair_slices", pairs, lines, row_length_,
                 detail::PairSlices{sinograms, rows});
  fft_.rows(exec, rows, Fft<Exec>::forward);
  auto const samples =
      reserve_stack<float>(exec, samples_, "kodet::tomo::samples", lines, 2 * highest + 1, gridded_slices);
  for_each_pixel(exec, "kodet::tomo::sample_spectra", 1, lines, highest + 1,
                 detail::SampleSpectra{rows, lines_.data(), gains_.data(), highest, samples});

  Stack<ComplexFloat, Exec> const grids(memory, pairs, grid_size_, grid_size_);
  float const spacing = static_cast<float>(grid_size_) / row_length_;
  for_each_pixel(exec, "kodet::tomo::gather_cells", 1, grid_size_, grid_size_,
                 detail::GatherCells{samples, directions_.data(), lines_before_.data(),
                                     lines_before_.extent_int(0) - 2, spacing, 1 / spacing, grids});
  fft_.images(exec, grids, Fft<Exec>::backward);
  Region const& region = sampling_.region;
  int const middle = sampling_.size / 2;
  for_each_pixel(
      exec, "kodet::tomo::crop_grids", pairs, region.height, region.width,
      detail::CropGrids{grids, region.x - middle, region.y - middle, 1 / square<float>(grid_size_), slices});
}

template <class Exec>
std::size_t FourierBackprojector<Exec>::workspace_bytes(Sampling const& sampling) {
  int const length = row_length(sampling);
  std::size_t const samples = sampling.directions.size() * (2 * highest_sample(length) + 1) * gridded_slices;
  // cuFFT may need as much again as it transforms.
  std::size_t const transformed =
      transformed_values(sampling, length, grid_size(sampling)) * (is_gpu<Exec> ? 2 : 1);
  return samples * sizeof(float) + transformed * sizeof(ComplexFloat);
}

#define KODET_INSTANTIATE(Exec) template class FourierBackprojector<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet::tomo
