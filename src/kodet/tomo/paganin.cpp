#include <kodet/tomo/options.hpp>
#include <kodet/tomo/paganin.hpp>

namespace kodet::tomo {
namespace {

int padded_size(int size, double length) { return quick_fft_length(size + 2 * paganin_reach(length)); }

// The filter is real and even, so two frames go through one complex transform without mixing.
struct PadFramePairs {
  Pixels<float const> frames;
  Pixels<ComplexFloat> padded;

  KOKKOS_FUNCTION void operator()(int pair, int row, int column) const {
    int const y = clamp(row - (padded.rows - frames.rows) / 2, 0, frames.rows - 1);
    int const x = clamp(column - (padded.columns - frames.columns) / 2, 0, frames.columns - 1);
    padded(pair, row, column) = {frames(2 * pair, y, x), frames(min(2 * pair + 1, frames.images - 1), y, x)};
  }
};

struct Attenuate {
  Pixels<ComplexFloat> spectra;
  float length_over_rows;
  float length_over_columns;
  float area;

  KOKKOS_FUNCTION void operator()(int pair, int row, int column) const {
    float const y = min(row, spectra.rows - row) * length_over_rows;
    float const x = min(column, spectra.columns - column) * length_over_columns;
    float const gain = 1 / (area * (1 + x * x + y * y));
    ComplexFloat const value = spectra(pair, row, column);
    spectra(pair, row, column) = {gain * value.re, gain * value.im};
  }
};

struct CropFramePairs {
  Pixels<ComplexFloat const> padded;
  Pixels<float> frames;

  KOKKOS_FUNCTION void operator()(int frame, int row, int column) const {
    ComplexFloat const value = padded(frame / 2, row + (padded.rows - frames.rows) / 2,
                                      column + (padded.columns - frames.columns) / 2);
    frames(frame, row, column) = frame % 2 == 0 ? value.re : value.im;
  }
};

}  // namespace

template <class Exec>
PaganinFilter<Exec>::PaganinFilter(double length) : length_(length) {
  validate(Preparation{.paganin_length = length});
}

template <class Exec>
void PaganinFilter<Exec>::apply(Exec const& exec, Stack<float, Exec> const& frames) {
  ProfiledRegion const profiled("kodet::tomo::PaganinFilter");
  if (frames.size() == 0) return;
  int const total = frames.extent_int(0);
  int const rows = padded_size(frames.extent_int(1), length_);
  int const columns = padded_size(frames.extent_int(2), length_);
  std::int64_t const area = std::int64_t{rows} * columns;
  int const batch = 2 * max<std::int64_t>(fft_batch_values(exec) / area, 1);
  for (int first = 0; first < total; first += batch) {
    auto const some = images_of(frames, first, min(batch, total - first));
    int const pairs = divide_up(some.extent_int(0), 2);
    auto const padded =
        reserve_stack<ComplexFloat>(exec, padded_, "kodet::tomo::padded_frames", pairs, rows, columns);
    for_each_pixel(exec, "kodet::tomo::pad_frames", pairs, rows, columns, PadFramePairs{some, padded});
    fft_.images(exec, padded, Fft<Exec>::forward);
    for_each_pixel(exec, "kodet::tomo::paganin", pairs, rows, columns,
                   Attenuate{padded, static_cast<float>(length_ / rows),
                             static_cast<float>(length_ / columns), static_cast<float>(area)});
    fft_.images(exec, padded, Fft<Exec>::backward);
    for_each_pixel(exec, "kodet::tomo::crop_frames", some.extent(0), some.extent(1), some.extent(2),
                   CropFramePairs{padded, some});
  }
}

template <class Exec>
std::size_t PaganinFilter<Exec>::workspace_bytes(Exec const& exec, double length, int rows, int columns) {
  // The transform may need as much again.
  std::int64_t const area = std::int64_t{padded_size(rows, length)} * padded_size(columns, length);
  return 2 * max(fft_batch_values(exec), area) * sizeof(ComplexFloat);
}

#define KODET_INSTANTIATE(Exec) template class PaganinFilter<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)
#undef KODET_INSTANTIATE

}  // namespace kodet::tomo
