#pragma once

#include <kodet/backends/float_pack.hpp>
#include <kodet/core/math.hpp>

namespace kodet::tomo::detail {

/// The directions with dx >= 0 fall into four sectors of 45 degrees.
constexpr int sector_of(double dx, double dy) { return (dy < 0 ? 1 : 0) + (dy > dx || -dy > dx ? 2 : 0); }

/// Where a projection's window of bins lies, for one tile.
struct alignas(16) WindowPlan {
  float dx;
  float dy;
  float middle;  ///< The tile's middle lies on this bin of the window, plus 1/2.
  int start;     ///< In floats from the start of the projection's row.
};

/// The back-projection of 3 x 3 pixels. Its lanes hold `Shape::slices` slices.
///
/// With i the bin left of the patch's middle, t a pixel's offset from it and D the second difference of
/// the row f, linear interpolation is exactly
///
///     f(i) + t (f(i+1) - f(i)) + sum over k > 0 of max(t - k, 0) D(i+k)
///                              + sum over k <= 0 of max(k - t, 0) D(i+k)
///
/// The first two terms are a plane over the patch, and are summed once for all its pixels. Which of the
/// hinges a pixel can reach is fixed within a sector: ten for the whole patch.
template <class Shape>
class Patch {
 public:
  using Pack = FloatPack<Shape::slices>;

  /// Adds the projection in a window, whose bins hold f and then D for each slice.
  /// The patch's middle is (x, y) from the tile's.
  template <int Sector>
  KODET_FUNCTION void add(float const* window, WindowPlan const& plan, float x, float y) {
    constexpr int stride = Shape::stride;
    // Adding 1.5 * 2^23 leaves the nearest whole number in the low bits, without a slow conversion.
    constexpr float rounder = 12582912.0F;
    float const position = plan.middle + x * plan.dx + y * plan.dy;
    float const rounded = position + rounder;
    float const offset = position - (rounded - rounder);
    int const left = (bit_cast<int>(rounded) & 0xFF) * stride;
    // The patch is too small to reach both of the outer hinges.
    int const outer = left + 2 * stride - ((bit_cast<int>(offset) >> 31) & (3 * stride));

    Pack const fraction(offset + 0.5F);
    Pack const step_x(plan.dx);
    Pack const step_y(plan.dy);
    Pack const value = read(window + left);
    Pack const slope = read(window + left + stride) - value;
    middle_ += value;
    middle_ += fraction * slope;
    along_x_ += step_x * slope;
    along_y_ += step_y * slope;

    constexpr int up = Sector % 2 == 0 ? 1 : -1;
    constexpr int steep = Sector / 2 == 0 ? 1 : -1;
    Pack const rise = up > 0 ? step_y : -step_y;
    Reach const reach = {step_x, rise, steep > 0 ? step_x - rise : rise - step_x, step_x + rise};
    float const* const bends = window + Shape::slices;
    Pack const outer_bend = read(bends + outer);
    add_hinges<1, up, steep>(reach, fraction - Pack(1), read(bends + left + stride), outer_bend);
    add_hinges<-1, -up, steep>(reach, -fraction, read(bends + left), outer_bend);
  }

  /// Gives a pixel's value in each slice. x and y are -1, 0 or 1.
  KODET_FUNCTION void get(int x, int y, float (&values)[Shape::slices]) const {
    Pack const plane = middle_ + Pack(x) * along_x_ + Pack(y) * along_y_;
    (x == 0 && y == 0 ? plane : plane + hinges_[index(x, y)]).store(values);
  }

 private:
  KODET_FUNCTION static Pack read(float const* from) { return Pack::template load<Shape::run>(from); }

  /// How many bins the pixels on one side lie from the middle.
  struct Reach {
    Pack x, y, near_corner, far_corner;
  };

  KODET_FUNCTION static constexpr int index(int x, int y) { return 3 * y + x + (3 * y + x < 0 ? 4 : 3); }

  /// The four pixels towards the corner (X, Y). The middle lies `start` (at most 0) beyond their first hinge.
  template <int X, int Y, int Steep>
  KODET_FUNCTION void add_hinges(Reach const& reach, Pack const& start, Pack const& bend,
                                 Pack const& outer_bend) {
    hinges_[index(X, 0)] += (start + reach.x).positive_fraction() * bend;
    hinges_[index(0, Y)] += (start + reach.y).positive_fraction() * bend;
    hinges_[index(Steep * X, -Steep * Y)] += (start + reach.near_corner).positive_fraction() * bend;
    Pack const beyond = start + reach.far_corner;
    hinges_[index(X, Y)] += beyond * bend;
    hinges_[index(X, Y)] += (beyond - Pack(1)).positive_fraction() * outer_bend;
  }

  Pack middle_;
  Pack along_x_;
  Pack along_y_;
  Pack hinges_[8];
};

}  // namespace kodet::tomo::detail
