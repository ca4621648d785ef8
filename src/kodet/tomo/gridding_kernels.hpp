#pragma once

#include <kodet/backends/crew.hpp>
#include <kodet/backends/float_pack.hpp>
#include <kodet/tomo/gridding.hpp>

// Two slices travel as the real and imaginary parts of one, and up to four such pairs share each weight.
namespace kodet::tomo::detail {

/// A round Kaiser-Bessel window, and its transform.
struct GriddingWindow {
  static constexpr float radius = 2;  ///< In cells.
  static constexpr float sharpness = 8.6F;

  /// At a point whose squared distance from the middle is radius^2 - `room`.
  KODET_FUNCTION static float weight(float room) {
    return bessel_series<0>(room * (sharpness * sharpness / (4 * radius * radius)));
  }

  /// At a squared distance from the slice's middle, in units of the grid's side.
  KODET_FUNCTION static float transform(float squared_distance) {
    constexpr float area = pi_f * radius * radius;
    return area * bessel_series<1>(sharpness * sharpness / 4 - pi_f * area * squared_distance);
  }

  /// I_n(z) / (z/2)^n for n of 0 or 1, from z^2 / 4.
  template <int Order, int Term = 0>
  KODET_FUNCTION static float bessel_series(float x) {
    constexpr float coefficient = inverse_factorial(Term) * inverse_factorial(Term + Order);
    if constexpr (Term == 11) {
      return coefficient;
    } else {
      return coefficient + x * bessel_series<Order, Term + 1>(x);
    }
  }

  KODET_HOST_DEVICE static constexpr double inverse_factorial(int n) {
    return n == 0 ? 1 : inverse_factorial(n - 1) / n;
  }
};

/// Rises from 0 to 1 as a line through the origin turns by 180 degrees; cheaper than an arc tangent.
KODET_FUNCTION float turn_of(float x, float y) {
  return 0.5F - 0.5F * (y < 0 ? -x : x) / (std::fabs(x) + std::fabs(y));
}

struct PairSlices {
  Pixels<float const> sinograms;
  Pixels<ComplexFloat> rows;

  KOKKOS_FUNCTION void operator()(int pair, int angle, int column) const {
    bool const inside = column < sinograms.columns;
    rows(pair, angle, column) = {
        inside ? sinograms(2 * pair, angle, column) : 0,
        inside && 2 * pair + 1 < sinograms.images ? sinograms(2 * pair + 1, angle, column) : 0};
  }
};

/// Turns the rows' transforms into the spectra of their linear interpolation, moved to the slice's middle.
/// Those go on beyond the Nyquist frequency, where the transforms repeat.
template <int Slices>
struct SampleSpectra {
  Pixels<ComplexFloat const> rows;
  SpectrumLine const* lines;
  float const* gains;
  int highest;
  Pixels<float> samples;  ///< (group and line, frequency + highest, slice)

  KOKKOS_FUNCTION void operator()(int group, int line, int frequency) const {
    double const turns = lines[line].origin * frequency;
    float const phase = 2 * pi_f * static_cast<float>(turns - std::floor(turns + 0.5));
    float const cosine = gains[frequency] * std::cos(phase);
    float const sine = gains[frequency] * std::sin(phase);
    write(group, line, frequency, cosine, sine);
    if (frequency > 0) write(group, line, -frequency, cosine, -sine);
  }

  KODET_FUNCTION void write(int group, int line, int frequency, float cosine, float sine) const {
    int const column = frequency < 0 ? frequency + rows.columns : frequency;
    float values[Slices];
    for (int pair = 0; pair < Slices / 2; ++pair) {
      int const image = group * (Slices / 2) + pair;
      ComplexFloat const value =
          image < rows.images ? rows(image, lines[line].projection, column) : ComplexFloat{0, 0};
      values[2 * pair] = value.re * cosine - value.im * sine;
      values[2 * pair + 1] = value.re * sine + value.im * cosine;
    }
    FloatPack<Slices>::load(values).template store<kodet::min(Slices, 4)>(
        &samples(group * rows.rows + line, highest + frequency, 0));
  }
};

/// Each cell sums the samples near it, so that there are no atomics and the sums have a fixed order.
template <int Slices>
struct GatherCells {
  using Pack = FloatPack<Slices>;

  Pixels<float const> samples;
  ComplexFloat const* directions;
  int const* lines_before;
  int lines;
  int steps;
  int core;       ///< Cells this near to the origin, in x and y, meet many lines, and take a crew each.
  float spacing;  ///< Of a line's samples, in cells.
  float inverse_spacing;
  Pixels<ComplexFloat> grids;

  /// A cell outside the core.
  KOKKOS_FUNCTION void operator()(int group, int order, int x) const {
    int const size = grids.columns;
    // Cells nearer to the origin take longer, so their rows go first.
    int const y = order % 2 == 0 ? order / 2 : size - 1 - order / 2;
    if (order < 2 * core && (x < core || x >= size - core)) return;
    float values[Slices];
    gather(group, x, y, 0, 1).store(values);
    write(group, x, y, values);
  }

  /// A cell of the core.
  KODET_FUNCTION void operator()(int task) const {
    int const side = 2 * core;
    auto const place = [&](int i) { return i < core ? i : grids.columns - side + i; };
    int const group = task / side / side, y = place(task / side % side), x = place(task % side);
    float values[Slices];
    gather(group, x, y, crew::lane(), crew::size).store(values);
    for (float& value : values) value = crew::sum(value);
    if (crew::lane() == 0) write(group, x, y, values);
  }

  KODET_FUNCTION Pack gather(int group, int x, int y, int lane, int lanes) const {
    int const size = grids.columns;
    Pack sum;
    // Frequencies beyond the grid's wrap round, as they do when exact back-projection samples its pixels.
    for (int copy = 0; copy < 4; ++copy)
      add_lines(group, copy % 2 == 0 ? x : x - size, copy < 2 ? y : y - size, lane, lanes, sum);
    return sum;
  }

  KODET_FUNCTION void write(int group, int x, int y, float const (&values)[Slices]) const {
    for (int pair = 0; pair < Slices / 2; ++pair) {
      int const image = group * (Slices / 2) + pair;
      if (image < grids.images) grids(image, y, x) = {values[2 * pair], values[2 * pair + 1]};
    }
  }

  KODET_FUNCTION void add_lines(int group, float x, float y, int lane, int lanes, Pack& sum) const {
    constexpr float radius = GriddingWindow::radius;
    float const squared_distance = x * x + y * y;
    int const highest = samples.rows / 2;
    if (squared_distance > square(highest * spacing + radius)) return;
    int first = 0;
    int count = lines;
    if (squared_distance > 4 * radius * radius) {
      // The lines between the two tangents to the window.
      float const tangent = std::sqrt(squared_distance - radius * radius);
      int const low = steps * turn_of(x * tangent + y * radius, y * tangent - x * radius);
      int const high = steps * turn_of(x * tangent - y * radius, y * tangent + x * radius);
      first = lines_before[low];
      count = lines_before[high + 1] - first + (high < low ? lines : 0);
    }
    for (int i = first + lane; i < first + count; i += lanes)
      add_line(group, i < lines ? i : i - lines, x, y, sum);
  }

  KODET_FUNCTION void add_line(int group, int line, float x, float y, Pack& sum) const {
    ComplexFloat const direction = directions[line];
    float const room =
        GriddingWindow::radius * GriddingWindow::radius - square(y * direction.re - x * direction.im);
    if (room <= 0) return;
    float const along = x * direction.re + y * direction.im;
    float const chord = std::sqrt(room);
    int const highest = samples.rows / 2;
    int const first = kodet::max(static_cast<int>(std::ceil((along - chord) * inverse_spacing)), -highest);
    int const last = kodet::min(static_cast<int>(std::floor((along + chord) * inverse_spacing)), highest);
    float const* const middle = &samples(group * lines + line, highest, 0);
    for (int i = first; i <= last; ++i) {
      sum += Pack(GriddingWindow::weight(room - square(i * spacing - along))) *
             Pack::template load<kodet::min(Slices, 4)>(middle + i * Slices);
    }
  }
};

/// Cuts the region out of the transformed grids, and divides by the window's transform.
struct CropGrids {
  Pixels<ComplexFloat const> grids;
  int left;  ///< The region's first column and row, counted from the slice's middle.
  int top;
  float inverse_area;
  Pixels<float> slices;

  KOKKOS_FUNCTION void operator()(int pair, int row, int column) const {
    int const size = grids.columns;
    int const x = left + column;
    int const y = top + row;
    float const scale = 1 / GriddingWindow::transform((square<float>(x) + square<float>(y)) * inverse_area);
    ComplexFloat const value = grids(pair, y < 0 ? y + size : y, x < 0 ? x + size : x);
    slices(2 * pair, row, column) = scale * value.re;
    if (2 * pair + 1 < slices.images) slices(2 * pair + 1, row, column) = scale * value.im;
  }
};

}  // namespace kodet::tomo::detail
