#pragma once

#include <span>
#include <string>

#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo {

struct CenterEstimate {
  double center = 0;
  std::string doubt{};  ///< Why the centre may be wrong; empty if it is sure.
};

/// Finds the axis as the column about which opposite projections mirror each other. A half turn has such
/// a pair only between its ends, so more sinograms make the estimate better. They are (slice, angle, column),
/// on the host; the geometry's own centre is not used. If nothing matches, the result is the middle.
CenterEstimate find_center(Geometry const& geometry, std::span<float const> sinograms);

}  // namespace kodet::tomo
