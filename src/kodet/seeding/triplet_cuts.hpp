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
    crew::for_each_in(points, count, grid.xy, [=](int i, int point, PointXY const& xy) {
      list.set(i, frame.shape(xy, grid.z[point], sign));
    });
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

/// Scattering grows with this.
template <class Real>
KODET_FUNCTION Real inverse_sine_squared(Shape<Real> const& shape) {
  return 1 + shape.slope * shape.slope;
}

/// The difference in slope between a bottom and a top, either of which may be a vector of them.
struct Kink {
  crew::Floats squared, variance;
  std::uint32_t too_large_for_any_pt;
  std::uint32_t steeper;  ///< The top's slope is above the bottom's.

  template <class Bottom, class Top>
  KODET_FUNCTION Kink(TripletRules const& rules, MiddleFrame const& frame, Shape<Bottom> const& bottom,
                      Shape<Top> const& top)
      : squared(square(bottom.slope - top.slope)),
        variance(top.slope_variance + bottom.slope_variance +
                 2 * ((bottom.slope * top.slope) * frame.xy.var_r + frame.xy.var_z) * bottom.inverse_length *
                     top.inverse_length),
        too_large_for_any_pt(
            crew::bits_of(squared > variance + rules.scattering_at_min_pt * inverse_sine_squared(bottom))),
        steeper(crew::bits_of(top.slope > bottom.slope)) {}
};

/// Tests one bottom dublet against tops.
struct BottomTest {
  TripletRules const& rules;
  MiddleFrame const& frame;
  DubletShape bottom;

  /// Judges crew::vector_width tops, from `first` on.
  KODET_FUNCTION Verdicts judge(ShapeList const& tops, int first) const {
    using crew::bits_of;
    using crew::Floats;
    Shape<Floats> const top = tops.load<Floats>(first);
    Kink const kink(rules, frame, bottom, top);
    Circle<Floats> const circle(bottom, top);
    Floats const norm = circle.norm(), intercept_squared = square(circle.intercept);
    Floats const scattering =
        (intercept_squared / norm) * (inverse_sine_squared(bottom) * rules.scattering_per_curvature);

    std::uint32_t const wide_enough =
        bits_of((top.u != bottom.u) & (norm >= intercept_squared * rules.min_diameter_squared));
    std::uint32_t const open = wide_enough & ~kink.too_large_for_any_pt;
    std::uint32_t const kinked = bits_of(kink.squared > kink.variance + scattering);
    std::uint32_t const near_beam =
        bits_of(crew::absolute(circle.signed_impact(frame.rz.r)) <= rules.impact_max);
    return {kink.too_large_for_any_pt, open & kinked, open & ~kinked & near_beam, kink.steeper};
  }
};

}  // namespace kodet::seeding
