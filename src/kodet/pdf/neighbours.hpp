#pragma once

#include <kodet/pdf/observation.hpp>

namespace kodet {

struct NeighbourOptions {
  Window window;
  float time_width = 1;  ///< Of the smallest bin, which is centred on the observed values.
  float charge_width = 1;
  std::uint32_t neighbours = 20;  ///< The bin grows until it holds so many.

  /// By what factor the smallest bin around `observed` must grow to reach `point`.
  KODET_FUNCTION float distance(Readout const& observed, Readout const& point) const {
    float const in_time = std::fabs(point.time - observed.time) / time_width;
    return 2 * (window.has_charge()
                    ? kodet::max(in_time, std::fabs(point.charge - observed.charge) / charge_width)
                    : in_time);
  }

  bool operator==(NeighbourOptions const&) const = default;
  void validate() const;
};

/// The simulated readouts around each observed one.
struct Neighbours {
  NeighbourOptions options;
  Observation observed;
  Occupancy occupancy;
  std::vector<std::uint32_t> in_window;  ///< For each observed channel.
  std::vector<std::uint32_t> in_bin;
  /// [observed][neighbours]: the least distances beyond the bin, rising; infinite where there are none or
  /// where none are needed.
  std::vector<float> distances;

  /// At each observed channel's values, given a hit inside the window. The estimate has no bias where the
  /// density is flat across the bin. With fewer than two points it is 0, and its error is infinite.
  std::vector<Estimate> densities() const;

  void merge(Neighbours const& other);

  /// Drops the distances that no estimate can need, so that the state does not depend on their order.
  void prune();
};

}  // namespace kodet
