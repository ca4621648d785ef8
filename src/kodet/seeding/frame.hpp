#pragma once

#include <kodet/seeding/grid.hpp>

namespace kodet::seeding {

/// A dublet seen from its middle point. Inversion in the unit circle turns every circle through that point
/// into a straight line in (u, v).
template <class Real>
struct Shape {
  Real slope;  ///< cot(theta)
  Real slope_variance;
  Real inverse_length;  ///< Across the beam.
  Real u, v;
};

using DubletShape = Shape<float>;

/// The frame centred on a middle point, with its first axis pointing away from the beam.
struct MiddleFrame {
  PointRZ rz;
  PointXY xy;
  float inverse_r, cosine, sine;

  KODET_FUNCTION MiddleFrame(GridData const& grid, int point)
      : rz(grid.rz(point)),
        xy(grid.xy[point]),
        inverse_r(1 / rz.r),
        cosine(xy.x * inverse_r),
        sine(xy.y * inverse_r) {}

  struct Offset {
    float along, across, inverse_square;
  };

  KODET_FUNCTION Offset offset(float x, float y) const {
    float const dx = x - xy.x, dy = y - xy.y;
    return {dx * cosine + dy * sine, dy * cosine - dx * sine, 1 / (dx * dx + dy * dy)};
  }

  /// `sign` is +1 for a top and -1 for a bottom, so that slopes run outward.
  KODET_FUNCTION float slope(Offset const& to, float z, float sign) const {
    return sign * (z - rz.z) * std::sqrt(to.inverse_square);
  }

  KODET_FUNCTION float z_vertex(DubletShape const& bottom) const { return rz.z - rz.r * bottom.slope; }

  KODET_FUNCTION DubletShape shape(PointXY const& other, float z, float sign) const {
    Offset const to = offset(other.x, other.y);
    float const cot = slope(to, z, sign);
    return {cot, to.inverse_square * ((xy.var_z + other.var_z) + (cot * cot) * (xy.var_r + other.var_r)),
            std::sqrt(to.inverse_square), to.along * to.inverse_square, to.across * to.inverse_square};
  }
};

}  // namespace kodet::seeding
