#include <bit>

#include <kodet/tomo/angles.hpp>
#include <kodet/tomo/filter.hpp>

namespace kodet::tomo {
namespace {

bool axis_is_left(Geometry const& geometry) { return 2 * geometry.center < geometry.columns - 1; }

int added_columns(Geometry const& geometry) {
  double largest_shift = 0;
  for (double const shift : geometry.shifts) largest_shift = max(largest_shift, std::abs(shift));
  if (!geometry.half_acquisition) return 0;
  return slice_size(geometry) - geometry.columns + 1 + static_cast<int>(std::ceil(2 * largest_shift));
}

int padded_length(int columns) { return static_cast<int>(std::bit_ceil(2U * columns)); }

// The filter is real and even, so two rows go through one complex transform without mixing. Both come from
// one slice, which keeps a slice's rounding independent of the others in its call.
struct PadPairs {
  Pixels<float const> sinograms;
  Pixels<ComplexFloat> padded;
  int first_pair;
  int left;  ///< The padded column of the detector's first.
  float const* weights;
  float const* axes;
  float fade_rate;

  KOKKOS_FUNCTION void operator()(int slice, int pair, int column) const {
    int const angle = 2 * (first_pair + pair);
    padded(slice, pair, column) = {value(slice, angle, column - left),
                                   angle + 1 < sinograms.rows ? value(slice, angle + 1, column - left) : 0};
  }

  KODET_FUNCTION float value(int slice, int angle, int column) const {
    float const weighted = weights[angle] * sinograms(slice, angle, clamp(column, 0, sinograms.columns - 1));
    if (fade_rate == 0) return weighted;
    // In half-acquisition, the weights of a ray and of its opposite sum to 2.
    float const side = clamp((column - axes[angle]) * fade_rate, -1.0F, 1.0F);
    return weighted * (1 + side * (1.5F - 0.5F * side * side));
  }
};

struct ApplyResponse {
  Pixels<ComplexFloat> spectra;
  float const* response;

  KOKKOS_FUNCTION void operator()(int slice, int pair, int frequency) const {
    ComplexFloat const value = spectra(slice, pair, frequency);
    spectra(slice, pair, frequency) = {value.re * response[frequency], value.im * response[frequency]};
  }
};

struct CropPairs {
  Pixels<ComplexFloat const> padded;
  Pixels<float> filtered;
  int first_pair;
  int left;

  KOKKOS_FUNCTION void operator()(int slice, int pair, int column) const {
    ComplexFloat const value = padded(slice, pair, left + column);
    int const angle = 2 * (first_pair + pair);
    filtered(slice, angle, column) = value.re;
    if (angle + 1 < filtered.rows) filtered(slice, angle + 1, column) = value.im;
  }
};

}  // namespace

Sampling filtered_sampling(Geometry const& geometry) {
  Sampling sampling(geometry);
  int const added = added_columns(geometry);
  sampling.widen(axis_is_left(geometry) ? added : 0, axis_is_left(geometry) ? 0 : added);
  return sampling;
}

template <class Exec>
RowFilter<Exec>::RowFilter(Exec const& exec, Geometry const& geometry, Filter filter)
    : columns_(geometry.columns),
      filtered_columns_(filtered_sampling(geometry).columns),
      columns_added_left_(axis_is_left(geometry) ? filtered_columns_ - columns_ : 0) {
  int const length = padded_length(filtered_columns_);
  std::vector<float> response;
  for (double const gain : filter_response(filter, length)) response.push_back(gain / length);
  response_ = upload(exec, "kodet::tomo::response", response);

  auto const weights = angle_weights(geometry.angles, geometry.half_acquisition ? 2 * pi : pi);
  weights_ = upload(exec, "kodet::tomo::weights", std::vector<float>(weights.begin(), weights.end()));

  if (!geometry.half_acquisition) return;
  std::vector<float> axes;
  double overlap = columns_;
  for (std::size_t i = 0; i < geometry.angles.size(); ++i) {
    double const axis = axis_at(geometry, i);
    axes.push_back(axis);
    overlap = min(overlap, min(axis, columns_ - 1 - axis));
  }
  axes_ = upload(exec, "kodet::tomo::axes", axes);
  fade_rate_ = (axis_is_left(geometry) ? 1 : -1) / overlap;
}

template <class Exec>
void RowFilter<Exec>::apply(Exec const& exec, Stack<float const, Exec> const& sinograms,
                            Stack<float, Exec> const& filtered) {
  ProfiledRegion const profiled("kodet::tomo::RowFilter");
  int const total = sinograms.extent_int(0);
  require_shape(sinograms, "sinograms", total, weights_.size(), columns_);
  require_shape(filtered, "filtered sinograms", total, weights_.size(), filtered_columns_);

  int const length = response_.extent_int(0);
  int const left = (length - filtered_columns_) / 2;
  int const pairs = divide_up(weights_.extent_int(0), 2);
  int const batch = max<std::int64_t>(fft_batch_values(exec) / length, 1);
  int const slices_at_once = max(batch / pairs, 1);
  for (int slice = 0; slice < total; slice += slices_at_once) {
    int const slices = min(slices_at_once, total - slice);
    for (int pair = 0; pair < pairs; pair += batch) {
      int const rows = min(batch, pairs - pair);
      auto const padded =
          reserve_stack<ComplexFloat>(exec, padded_, "kodet::tomo::padded", slices, rows, length);
      for_each_pixel(exec, "kodet::tomo::pad", slices, rows, length,
                     PadPairs{images_of(sinograms, slice, slices), padded, pair, left + columns_added_left_,
                              weights_.data(), axes_.data(), fade_rate_});
      fft_.rows(exec, padded, Fft<Exec>::forward);
      for_each_pixel(exec, "kodet::tomo::filter", slices, rows, length,
                     ApplyResponse{padded, response_.data()});
      fft_.rows(exec, padded, Fft<Exec>::backward);
      for_each_pixel(exec, "kodet::tomo::crop", slices, rows, filtered_columns_,
                     CropPairs{padded, images_of(filtered, slice, slices), pair, left});
    }
  }
}

template <class Exec>
std::size_t RowFilter<Exec>::workspace_bytes(Exec const& exec, Geometry const& geometry, int slices) {
  // The transform may need as much again.
  std::int64_t const length = padded_length(filtered_sampling(geometry).columns);
  std::int64_t const all = slices * divide_up<std::int64_t>(geometry.angles.size(), 2) * length;
  return 2 * clamp(fft_batch_values(exec), length, all) * sizeof(ComplexFloat);
}

#define KODET_INSTANTIATE(Exec) template class RowFilter<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)
#undef KODET_INSTANTIATE

}  // namespace kodet::tomo
