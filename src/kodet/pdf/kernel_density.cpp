#include <algorithm>

#include <kodet/pdf/kernel_density.hpp>

namespace kodet {

std::vector<Bandwidth> Moments::bandwidths() const {
  double const dimensions = window.has_charge() ? 2 : 1;
  std::vector<Bandwidth> widths(occupancy.hits.size());
  for (std::size_t channel = 0; channel < widths.size(); ++channel) {
    std::uint64_t const* row = &sums[channel * columns];
    auto const count = static_cast<double>(row[0]);
    if (count == 0) continue;
    auto const width = [&](Interval range, int column) {
      double const spread =
          static_cast<double>(row[column + 1]) - square(static_cast<double>(row[column])) / count;
      // One point says nothing of the spread, so it is taken to fill the window.
      double const deviation =
          count > 1 ? std::sqrt(std::max(spread / (count - 1), 1.0)) : steps / std::sqrt(12.0);
      return static_cast<float>(deviation / steps * range.width() *
                                std::pow(4 / ((dimensions + 2) * count), 1 / (dimensions + 4)));
    };
    widths[channel] = {width(window.time, 1), width(window.charge, 3)};
  }
  return widths;
}

void Moments::merge(Moments const& other) {
  require_mergeable(window == other.window);
  occupancy.merge(other.occupancy);
  add_to(sums, other.sums);
}

std::vector<Estimate> KernelSums::densities() const {
  std::vector<Estimate> estimates(observed.size());
  for (std::size_t i = 0; i < observed.size(); ++i) {
    if (!window.holds(observed[i])) continue;
    std::uint64_t const* row = &sums[i * columns];
    auto const count = static_cast<double>(row[0]);
    if (count == 0) {
      estimates[i].error = infinity;
      continue;
    }
    Bandwidth const width = bandwidths[observed[i].channel];
    double const size = double{width.time} * (window.has_charge() ? width.charge : 1);
    double const mean = static_cast<double>(row[1]) * unit / count;
    double const variance = std::max(static_cast<double>(row[2]) * unit / count - square(mean), 0.0) / count;
    estimates[i] = {mean / size,
                    std::sqrt(variance + square(mean) * occupancy.shared_variance(count)) / size};
  }
  return estimates;
}

void KernelSums::merge(KernelSums const& other) {
  require_mergeable(window == other.window && bandwidths == other.bandwidths &&
                    same_values(observed, other.observed));
  occupancy.merge(other.occupancy);
  add_to(sums, other.sums);
}

}  // namespace kodet
