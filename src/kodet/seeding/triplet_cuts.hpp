#pragma once

#include <kodet/backends/crew.hpp>
#include <kodet/seeding/frame.hpp>

namespace kodet::seeding {

/// The top dublets of one middle point, by rising slope, and then enough zeros to fill a vector.
struct TopShapes {
  static constexpr int fields = 5;

  float* values;
  int count;

  KODET_FUNCTION static int stride(int count) { return count + crew::vector_width - 1; }
  KODET_FUNCTION static std::size_t bytes(int count) { return sizeof(float) * fields * stride(count); }

  KODET_FUNCTION float& field(int which, int top) const { return (values + which * stride(count))[top]; }
  KODET_FUNCTION float slope(int top) const { return field(0, top); }

  KODET_FUNCTION DubletShape operator[](int top) const {
    return {field(0, top), field(1, top), field(2, top), field(3, top), field(4, top)};
  }

  KODET_FUNCTION void set(int top, DubletShape const& shape) const {
    field(0, top) = shape.slope;
    field(1, top) = shape.slope_variance;
    field(2, top) = shape.inverse_length;
    field(3, top) = shape.u;
    field(4, top) = shape.v;
  }
};

/// The circle through a bottom, a middle and a top point: the line v = gradient * u + intercept.
struct Circle {
  bool exists;
  float gradient, intercept;

  KODET_FUNCTION Circle(DubletShape const& bottom, DubletShape const& top)
      : exists(top.u != bottom.u),
        gradient((top.v - bottom.v) / ((top.u - bottom.u) + (exists ? 0.0F : 1.0F))),
        intercept(bottom.v - gradient * bottom.u) {}

  KODET_FUNCTION float norm() const { return 1 + gradient * gradient; }
  KODET_FUNCTION float curvature() const { return intercept / std::sqrt(norm()); }
  KODET_FUNCTION float impact(float middle_r) const {
    return std::fabs((gradient - intercept * middle_r) * middle_r);
  }
};

/// The outcome for a run of up to eight tops, with one bit for each.
struct Verdicts {
  std::uint32_t kinked_for_any_pt;
  std::uint32_t kinked_for_own_pt;
  std::uint32_t passed;
  std::uint32_t steeper;  ///< The top's slope is above the bottom's.

  KODET_FUNCTION std::uint32_t kinked() const { return kinked_for_any_pt | kinked_for_own_pt; }

  /// Where later bottoms start, if the run began at `first` and `among` holds a kinked top.
  KODET_FUNCTION int cursor_after(int first, std::uint32_t among) const {
    int const last = crew::vector_width == 1 ? 0 : crew::bit_width((kinked() & among) | 1) - 1;
    return first + last + static_cast<int>(kinked_for_any_pt >> last & 1);
  }
};

/// Tests one bottom dublet against tops.
class BottomTest {
 public:
  KODET_FUNCTION BottomTest(TripletRules const& rules, MiddleFrame const& frame, DubletShape const& bottom)
      : rules_(rules), r_(frame.rz.r), var_r_(frame.xy.var_r), var_z_(frame.xy.var_z), bottom_(bottom) {
    float const inverse_sine_squared = 1 + bottom.slope * bottom.slope;
    scattering_at_min_pt_ = rules.scattering_at_min_pt * inverse_sine_squared;
    scattering_per_curvature_ = inverse_sine_squared * rules.scattering_per_curvature;
  }

  KODET_FUNCTION DubletShape const& bottom() const { return bottom_; }

  /// Judges crew::vector_width tops, from `first` on.
  KODET_FUNCTION Verdicts judge(TopShapes const& tops, int first) const {
    std::uint32_t bytes = 0;
    KODET_SIMD(reduction(| : bytes))
    for (int i = 0; i < crew::vector_width; ++i) bytes |= judge_one(tops[first + i]) << i;
    constexpr std::uint32_t all = (1U << crew::vector_width) - 1;
    return {bytes & all, bytes >> 8 & all, bytes >> 16 & all, bytes >> 24 & all};
  }

 private:
  /// The four verdicts, in a byte each. There are no branches, so that a CPU can use its vector unit.
  KODET_FUNCTION std::uint32_t judge_one(DubletShape const& top) const {
    float const variance =
        top.slope_variance + bottom_.slope_variance +
        2 * ((bottom_.slope * top.slope) * var_r_ + var_z_) * bottom_.inverse_length * top.inverse_length;
    float const kink = square(bottom_.slope - top.slope);
    Circle const circle(bottom_, top);
    float const norm = circle.norm(), intercept_squared = square(circle.intercept);

    bool const any_pt = kink > variance + scattering_at_min_pt_;
    bool const open = !any_pt & circle.exists & (norm >= intercept_squared * rules_.min_diameter_squared);
    bool const own_pt = kink > variance + (intercept_squared / norm) * scattering_per_curvature_;
    bool const near_beam = circle.impact(r_) <= rules_.impact_max;
    return (any_pt ? 1U : 0) | (open & own_pt ? 1U << 8 : 0) | (open & !own_pt & near_beam ? 1U << 16 : 0) |
           (top.slope > bottom_.slope ? 1U << 24 : 0);
  }

  TripletRules rules_;
  float r_, var_r_, var_z_;
  DubletShape bottom_;
  float scattering_at_min_pt_, scattering_per_curvature_;
};

}  // namespace kodet::seeding
