#pragma once

#include <vector>

#include <kodet/core/math.hpp>
#include <kodet/daq/response.hpp>

namespace kodet {

/// The likelihood smooths by this much, in ns, where the DAQ's Gaussian is narrower.
inline constexpr double least_time_sigma = 0.2;

/// A DaqResponse as the likelihood needs it.
struct ResponseModel {
  static constexpr int points = 4096;

  struct Point {
    float density;
    float later;  ///< The chance of a longer delay.
  };

  float low, points_per_ns;  ///< Where the table of delays lies.
  float median, sigma;       ///< Of the delay; sigma is that of a Gaussian with the same quartiles.
  float charge_mean, charge_sigma;

  KODET_FUNCTION Point at(Point const* table, float delay) const {
    float const place = (delay - low) * points_per_ns;
    if (!(place >= 0 && place < points - 1)) return {0, place < 0 ? 1.0F : 0.0F};
    auto const index = static_cast<int>(place);
    float const share = place - static_cast<float>(index);
    Point const a = table[index];
    Point const b = table[index + 1];
    return {a.density + share * (b.density - a.density), a.later + share * (b.later - a.later)};
  }
};

/// Also fills `table`.
ResponseModel model_of(DaqResponse const& response, std::vector<ResponseModel::Point>& table);

}  // namespace kodet
