#pragma once

#include <kodet/pdf/observation.hpp>

namespace kodet {

struct Binning {
  Window window;
  std::uint32_t time_bins = 100;
  std::uint32_t charge_bins = 1;

  KODET_FUNCTION std::size_t bins() const { return std::size_t{time_bins} * charge_bins; }

  /// For a readout inside the window; charge runs fastest.
  KODET_FUNCTION std::size_t bin(Readout const& readout) const {
    std::size_t const time = place(window.time, time_bins, readout.time);
    return time * charge_bins + (window.has_charge() ? place(window.charge, charge_bins, readout.charge) : 0);
  }

  bool operator==(Binning const&) const = default;
  void validate(std::uint32_t channels) const;

  KODET_FUNCTION static std::uint32_t place(Interval range, std::uint32_t bins, float value) {
    return kodet::min(
        static_cast<std::uint32_t>((double{value} - range.low) * bins / (double{range.high} - range.low)),
        bins - 1);
  }
};

/// A histogram of time and charge for each channel.
struct Histograms {
  Binning binning;
  Occupancy occupancy;
  std::vector<std::uint32_t> counts;  ///< [channel][time][charge]

  /// The density in each of a channel's bins, given a hit inside the window; 0 if it had none.
  std::vector<double> density(std::size_t channel) const;

  void merge(Histograms const& other);
};

}  // namespace kodet
