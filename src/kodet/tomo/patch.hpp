#pragma once

#include <kodet/backends/float_pack.hpp>
#include <kodet/core/math.hpp>

namespace kodet::tomo::detail {

/// The directions with dx >= 0 fall into four sectors of 45 degrees.
constexpr int sector_of(double dx, double dy) { return (dy < 0 ? 1 : 0) + (dy > dx || -dy > dx ? 2 : 0); }

/// The back-projection of 3 x 3 pixels in `Slices` slices.
///
/// With i the bin left of the patch's middle, t a pixel's offset from it and D the second difference of
/// the row f, linear interpolation is exactly
///
///     f(i) + t (f(i+1) - f(i)) + sum over k > 0 of max(t - k, 0) D(i+k) + sum over k <= 0 of max(k - t, 0) D(i+k)
///
/// The first two terms are a plane over the patch, and are summed once for all its pixels. Which of the
/// hinges a pixel can reach is fixed within a sector: ten for the whole patch.
template <int Slices>
class Patch {
 public:
  using Pack = FloatPack<Slices>;

  /// Adds one projection. `bins` holds, every `Stride` floats, f and then D for each slice, aligned to
  /// `Run` floats. The patch's middle lies on bin `position` + 1/2, which is from 1 to 255.
  template <int Sector, int Stride, int Run>
  KODET_FUNCTION void add(float const* bins, float position, float dx, float dy) {
    // Adding 1.5 * 2^23 leaves the nearest whole number in the low bits, without a slow conversion.
    constexpr float rounder = 12582912.0F;
    float const rounded = position + rounder;
    float const offset = position - (rounded - rounder);
    float const* const left = bins + (bit_cast<unsigned>(rounded) & 0xFF) * Stride;
    // The patch is too small to reach both of the outer hinges.
    float const* const outer = left + (2 * Stride - ((bit_cast<int>(offset) >> 31) & (3 * Stride)));

    Pack const fraction(offset + 0.5F);
    Pack const step_x(dx);
    Pack const step_y(dy);
    Pack const value = Pack::template load<Run>(left);
    Pack const slope = Pack::template load<Run>(left + Stride) - value;
    middle_ += value;
    middle_ += fraction * slope;
    along_x_ += step_x * slope;
    along_y_ += step_y * slope;

    constexpr int up = Sector % 2 == 0 ? 1 : -1;
    constexpr int steep = Sector / 2 == 0 ? 1 : -1;
    Pack const rise = up > 0 ? step_y : -step_y;
    Reach const reach = {step_x, rise, steep > 0 ? step_x - rise : rise - step_x, step_x + rise};
    Pack const outer_bend = Pack::template load<Run>(outer + Slices);
    add_hinges<1, up, steep>(reach, fraction - Pack(1), Pack::template load<Run>(left + Stride + Slices), outer_bend);
    add_hinges<-1, -up, steep>(reach, -fraction, Pack::template load<Run>(left + Slices), outer_bend);
  }

  /// x and y are -1, 0 or 1.
  KODET_FUNCTION Pack pixel(int x, int y) const {
    Pack const plane = middle_ + Pack(x) * along_x_ + Pack(y) * along_y_;
    return x == 0 && y == 0 ? plane : plane + hinges_[index(x, y)];
  }

 private:
  /// How many bins the pixels on one side lie from the middle.
  struct Reach {
    Pack x, y, near_corner, far_corner;
  };

  KODET_FUNCTION static constexpr int index(int x, int y) { return 3 * y + x + (3 * y + x < 0 ? 4 : 3); }

  /// The four pixels towards the corner (X, Y). The middle lies `start` (at most 0) beyond their first hinge.
  template <int X, int Y, int Steep>
  KODET_FUNCTION void add_hinges(Reach const& reach, Pack const& start, Pack const& bend, Pack const& outer_bend) {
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
