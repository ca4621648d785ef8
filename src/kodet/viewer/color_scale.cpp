#include <algorithm>
#include <iomanip>

#include <kodet/core/error.hpp>
#include <kodet/viewer/color_scale.hpp>

namespace kodet {

void ColorScale::validate() const {
  if (!(low < high && std::isfinite(high - low)))
    throw InputError("the colour range is ", low, " to ", high, "; it must be finite and rise");
  if (std::isnan(until)) throw InputError("the latest time to show is not a number");
}

ColorScale fit_scale(std::span<Readout const> hits, HitQuantity quantity) {
  ColorScale scale{quantity};
  if (hits.empty()) return scale;
  std::vector<float> values;
  values.reserve(hits.size());
  for (Readout const& hit : hits) values.push_back(scale.value(hit));

  auto const ranked = [&](std::size_t rank) {
    std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
    return values[rank];
  };
  float const lower = ranked(values.size() / 4);
  float const upper = ranked(values.size() - 1 - values.size() / 4);
  // Charges cluster at one photoelectron, and the few large ones are what the eye is after.
  bool const trims = quantity == HitQuantity::time && upper > lower && values.size() >= 20;
  float const reach = trims ? 3 * (upper - lower) : infinity;
  scale.low = lower;
  scale.high = upper;
  for (float const value : values) {
    if (value >= lower - reach) scale.low = std::min(scale.low, value);
    if (value <= upper + reach) scale.high = std::max(scale.high, value);
  }
  if (scale.low == scale.high) {
    float const margin = std::max(0.5F, 1e-5F * std::fabs(scale.low));
    scale.low -= margin;
    scale.high += margin;
  }
  return scale;
}

Legend make_legend(std::span<Readout const> hits, ColorScale const& scale) {
  scale.validate();
  Legend legend{scale.quantity == HitQuantity::time ? "time (ns)" : "charge", {}};
  for (Readout const& hit : hits) {
    legend.hits_below |= scale.value(hit) < scale.low;
    legend.hits_above |= scale.value(hit) > scale.high;
  }
  double const least_step = (double{scale.high} - scale.low) / 8;
  double const decade = std::pow(10.0, std::floor(std::log10(least_step)));
  double const step = decade * (least_step <= decade       ? 1
                                : least_step <= 2 * decade ? 2
                                : least_step <= 5 * decade ? 5
                                                           : 10);
  auto const first = static_cast<std::int64_t>(std::ceil(scale.low / step - 1e-4));
  auto const last = static_cast<std::int64_t>(std::floor(scale.high / step + 1e-4));
  for (std::int64_t i = first; i <= last; ++i) {
    double const value = static_cast<double>(i) * step;
    legend.ticks.push_back({scale.share(static_cast<float>(value)), text(std::setprecision(9), value)});
  }
  return legend;
}

}  // namespace kodet
