#pragma once

#include <kodet/backends/crew_vector.hpp>
#include <kodet/seeding/frame.hpp>

namespace kodet::seeding {

/// The shapes of a list of dublets, field by field, and then enough more to fill a vector.
struct ShapeList {
  static constexpr int fields = 5;

  float* values;
  int count;

  KODET_FUNCTION static int stride(int count) { return count + crew::vector_width - 1; }
  KODET_FUNCTION static std::size_t bytes(int count) { return sizeof(float) * fields * stride(count); }

  KODET_FUNCTION float& field(int which, int i) const { return (values + which * stride(count))[i]; }
  KODET_FUNCTION float slope(int i) const { return field(0, i); }

  template <class Real>
  KODET_FUNCTION Shape<Real> load(int first) const {
    auto const get = [&](int which) { return crew::load<Real>(&field(which, first)); };
    return {get(0), get(1), get(2), get(3), get(4)};
  }

  KODET_FUNCTION void fill(GridData const grid, MiddleFrame const frame, int const* points,
                           float sign) const {
    ShapeList const list = *this;
    for (int i = 0; i < crew::vector_width - 1; ++i) set(count + i, {});
    crew::for_each_in(points, count, [=](int i, int point) { list.set(i, frame.shape(grid, point, sign)); });
  }

  KODET_FUNCTION void set(int i, DubletShape const& shape) const {
    field(0, i) = shape.slope;
    field(1, i) = shape.slope_variance;
    field(2, i) = shape.inverse_length;
    field(3, i) = shape.u;
    field(4, i) = shape.v;
  }
};

/// The circle through a bottom, a middle and a top point: the line v = gradient * u + intercept.
template <class Real>
struct Circle {
  Real gradient, intercept;

  /// There is no such line if the two have the same u, and the result then means nothing.
  KODET_FUNCTION Circle(DubletShape const& bottom, Shape<Real> const& top)
      : gradient((top.v - bottom.v) / (top.u != bottom.u ? top.u - bottom.u : Real{} + 1)),
        intercept(bottom.v - gradient * bottom.u) {}

  KODET_FUNCTION Real norm() const { return 1 + gradient * gradient; }
  KODET_FUNCTION Real curvature() const { return intercept / std::sqrt(norm()); }
  KODET_FUNCTION Real signed_impact(float middle_r) const {
    return (gradient - intercept * middle_r) * middle_r;
  }
};

/// The bits below the lowest that is set; all, if none is.
KODET_FUNCTION std::uint32_t before_first(std::uint32_t bits) { return (bits - 1) & ~bits; }

/// The outcome for a run of tops, with one bit for each.
struct Verdicts {
  std::uint32_t kinked_for_any_pt;
  std::uint32_t kinked_for_own_pt;
  std::uint32_t passed;
  std::uint32_t steeper;  ///< The top's slope is above the bottom's.

  KODET_FUNCTION std::uint32_t kinked() const { return kinked_for_any_pt | kinked_for_own_pt; }

  /// Where the tops `among` a run from `first` would have later bottoms start; 0 if none is kinked.
  KODET_FUNCTION int cursor_after(int first, std::uint32_t among) const {
    int const steps = crew::bit_width((kinked_for_any_pt & among) << 1 | (kinked_for_own_pt & among));
    return (first + steps - 1) & -static_cast<int>(steps != 0);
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

  /// Judges crew::vector_width tops, from `first` on, as far as a walk over those `present` could get.
  KODET_FUNCTION Verdicts judge(ShapeList const& tops, int first, std::uint32_t present) const {
    using crew::bits_of;
    using crew::Floats;
    Shape<Floats> const top = tops.load<Floats>(first);
    Floats const variance =
        top.slope_variance + bottom_.slope_variance +
        2 * ((bottom_.slope * top.slope) * var_r_ + var_z_) * bottom_.inverse_length * top.inverse_length;
    Floats const kink = square(bottom_.slope - top.slope);
    std::uint32_t const any_pt = bits_of(kink > variance + scattering_at_min_pt_);
    std::uint32_t const steeper = bits_of(top.slope > bottom_.slope);
    if (crew::size == 1 && (before_first(any_pt & steeper & present) & present & ~any_pt) == 0)
      return {any_pt, 0, 0, steeper};

    Circle<Floats> const circle(bottom_, top);
    Floats const norm = circle.norm(), intercept_squared = square(circle.intercept),
                 impact = circle.signed_impact(r_);

    std::uint32_t const wide_enough =
        bits_of((top.u != bottom_.u) & (norm >= intercept_squared * rules_.min_diameter_squared));
    std::uint32_t const own_pt =
        bits_of(kink > variance + (intercept_squared / norm) * scattering_per_curvature_);
    std::uint32_t const near_beam = bits_of(crew::absolute(impact) <= rules_.impact_max);
    std::uint32_t const open = wide_enough & ~any_pt;
    return {any_pt, open & own_pt, open & ~own_pt & near_beam, steeper};
  }

 private:
  TripletRules rules_;
  float r_, var_r_, var_z_;
  DubletShape bottom_;
  float scattering_at_min_pt_, scattering_per_curvature_;
};

}  // namespace kodet::seeding
