#include <numeric>
#include <span>

#include <kodet/pdf/histograms.hpp>

namespace kodet {

void Binning::validate(std::uint32_t channels) const {
  window.validate();
  if (bins() == 0) throw InputError("a histogram needs at least one bin on each axis");
  if (charge_bins > 1 && !window.has_charge())
    throw InputError("there are ", charge_bins, " charge bins, but the window has no charge range");
  if (static_cast<double>(bins()) * channels > 0x1p32)
    throw InputError("the histograms of all channels would pass the limit of 2^32 bins");
}

std::vector<double> Histograms::density(std::size_t channel) const {
  if (channel >= occupancy.hits.size()) throw InputError("there is no channel ", channel);
  auto const own = std::span(counts).subspan(channel * binning.bins(), binning.bins());
  Window const& window = binning.window;
  double const bin_size = double{window.time.width()} * (window.has_charge() ? window.charge.width() : 1) /
                          static_cast<double>(binning.bins());
  double const total = std::max(std::accumulate(own.begin(), own.end(), 0.0), 1.0);
  std::vector<double> values;
  for (std::uint32_t const count : own) values.push_back(count / (total * bin_size));
  return values;
}

void Histograms::merge(Histograms const& other) {
  require_mergeable(binning == other.binning);
  occupancy.merge(other.occupancy);
  add_to(counts, other.counts);
}

}  // namespace kodet
