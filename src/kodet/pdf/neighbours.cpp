#include <algorithm>
#include <span>

#include <kodet/pdf/neighbours.hpp>

namespace kodet {
namespace {

double overlap(Interval range, double centre, double width) {
  return std::min<double>(range.high, centre + width / 2) - std::max<double>(range.low, centre - width / 2);
}

}  // namespace

void NeighbourOptions::validate() const {
  window.validate();
  if (!(time_width > 0 && charge_width > 0 && time_width + charge_width < infinity))
    throw InputError("the smallest bin's widths must be finite and above 0");
  if (neighbours < 3 || neighbours > 100000)
    throw InputError("there are ", neighbours, " neighbours; use 3 to 100000");
}

std::vector<Estimate> Neighbours::densities() const {
  Window const& window = options.window;
  std::vector<Estimate> estimates(observed.size());
  for (std::size_t i = 0; i < observed.size(); ++i) {
    if (!window.holds(observed[i])) continue;
    double const total = in_window[i];
    std::uint32_t const wanted = std::min(options.neighbours, in_window[i]);
    bool const grows = in_bin[i] < wanted;
    // The point that sets a grown bin's edge is not counted, or the estimate would be too high.
    double const counted = grows ? wanted - 1 : in_bin[i];
    if (counted < 1) {
      estimates[i].error = infinity;
      continue;
    }
    double const factor = grows ? distances[i * options.neighbours + wanted - in_bin[i] - 1] : 1;
    double const size =
        overlap(window.time, observed[i].time, factor * options.time_width) *
        (window.has_charge() ? overlap(window.charge, observed[i].charge, factor * options.charge_width) : 1);
    double const density = counted / (total * size);
    estimates[i] = {density, density * std::sqrt(1 / counted - 1 / total + occupancy.shared_variance(total))};
  }
  return estimates;
}

void Neighbours::merge(Neighbours const& other) {
  require_mergeable(options == other.options && same_values(observed, other.observed));
  occupancy.merge(other.occupancy);
  add_to(in_window, other.in_window);
  add_to(in_bin, other.in_bin);
  std::size_t const size = options.neighbours;
  std::vector<float> both(2 * size);
  for (std::size_t first = 0; first < distances.size(); first += size) {
    std::ranges::merge(std::span(distances).subspan(first, size),
                       std::span(other.distances).subspan(first, size), both.begin());
    std::copy_n(both.begin(), size, &distances[first]);
  }
  prune();
}

void Neighbours::prune() {
  for (std::size_t i = 0; i < observed.size(); ++i) {
    std::ranges::fill(std::span(distances)
                          .subspan(i * options.neighbours, options.neighbours)
                          .last(std::min(in_bin[i], options.neighbours)),
                      infinity);
  }
}

}  // namespace kodet
