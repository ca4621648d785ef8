#pragma once

#include <kodet/seeding/plan.hpp>
#include <kodet/seeding/types.hpp>

namespace kodet::seeding {

/// The pt given to three points on a straight line, and the most that any seed gets, in MeV.
inline constexpr float max_pt = 1e9F;

/// A helix, at its closest approach to the beam. That point is (-d0 sin phi, d0 cos phi, z0).
struct TrackParameters {
  float pt = 0;    ///< MeV
  int charge = 0;  ///< +1 or -1, or 0 for a straight line.
  float eta = 0;
  float phi = 0;  ///< Of the momentum.
  float d0 = 0, z0 = 0;
};

/// The helix through three points in a uniform field along z, in tesla. Across the beam it meets all three;
/// along the beam, the bottom and the top.
KODET_FUNCTION TrackParameters fit_helix(SpacePoint const& bottom, SpacePoint const& middle,
                                         SpacePoint const& top, double field) {
  double const x = bottom.x, y = bottom.y;
  double const ax = middle.x - x, ay = middle.y - y, bx = top.x - x, by = top.y - y;
  double const a_squared = ax * ax + ay * ay, b_squared = bx * bx + by * by;
  double const sides = std::sqrt(a_squared * b_squared * (square(bx - ax) + square(by - ay)));
  double const turning = 2 * (ax * by - ay * bx) / sides;  // 1 / radius, positive if anticlockwise
  // The direction at the bottom point, in a form that holds for straight lines too.
  double const tx = (ax * b_squared - bx * a_squared) / sides, ty = (ay * b_squared - by * a_squared) / sides;

  // The length of the arc from the bottom to the point of the circle nearest to (dx, dy) from it.
  auto const arc_to = [&](double dx, double dy) {
    double const ahead = dx * tx + dy * ty, left = dy * tx - dx * ty;
    return turning == 0 ? ahead : std::atan2(turning * ahead, 1 - turning * left) / turning;
  };
  double const cot_theta = (static_cast<double>(top.z) - bottom.z) / arc_to(bx, by);
  double const px = tx + turning * y, py = ty - turning * x;
  double const power = 2 * (y * tx - x * ty) + turning * (x * x + y * y);
  double const pt_radius = mev_per_tesla_mm * std::fabs(field);

  TrackParameters helix;
  helix.pt =
      std::fabs(turning) * max_pt > pt_radius ? static_cast<float>(pt_radius / std::fabs(turning)) : max_pt;
  helix.charge = turning == 0 ? 0 : turning * field < 0 ? 1 : -1;
  helix.eta = static_cast<float>(std::asinh(cot_theta));
  helix.phi = static_cast<float>(std::atan2(py, px));
  helix.d0 = static_cast<float>(power / (1 + std::sqrt(px * px + py * py)));
  helix.z0 = static_cast<float>(bottom.z + cot_theta * arc_to(-x, -y));
  return helix;
}

}  // namespace kodet::seeding
