#pragma once

#include <kodet/pdf/observation.hpp>

// A Gaussian kernel estimate takes two passes: the moments set each channel's bandwidths, and then the
// kernels are summed. Both sum in fixed point, so that they merge exactly.
namespace kodet {

struct Bandwidth {
  float time = 0;  ///< 0 where a channel had no readout in the window.
  float charge = 0;

  bool operator==(Bandwidth const&) const = default;
};

struct Moments {
  static constexpr int columns = 5;        ///< Count; sum and squares of time; sum and squares of charge.
  static constexpr float steps = 0x1p16F;  ///< Into which the window is cut on each axis.

  Window window;
  Occupancy occupancy;
  std::vector<std::uint64_t> sums;  ///< [channel][columns]

  /// By Silverman's rule, for each channel. They shrink as the sample grows.
  std::vector<Bandwidth> bandwidths() const;

  void merge(Moments const& other);
};

struct KernelSums {
  static constexpr int columns = 3;  ///< Count; sum of kernels; sum of their squares.
  static constexpr float unit = 0x1p-24F;

  Window window;
  Observation observed;
  std::vector<Bandwidth> bandwidths;  ///< For each channel.
  Occupancy occupancy;
  std::vector<std::uint64_t> sums;  ///< [observed][columns]

  /// At each observed channel's values, given a hit inside the window, over which each kernel sums to 1.
  std::vector<Estimate> densities() const;

  void merge(KernelSums const& other);
};

/// A kernel at `observed` of a point at `centre`, times its bandwidth and normalised within `range`.
KODET_FUNCTION float bounded_kernel(Interval range, float bandwidth, float centre, float observed) {
  float const scale = 0.70710678F / bandwidth;
  float const inside = (std::erf((range.high - centre) * scale) + std::erf((centre - range.low) * scale)) / 2;
  return 0.39894228F * std::exp(-square((observed - centre) * scale)) / inside;
}

}  // namespace kodet
