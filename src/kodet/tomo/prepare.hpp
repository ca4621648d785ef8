#pragma once

#include <kodet/backends/stack.hpp>

/// The steps from counts to sinograms. Frames are (frame, row, column), of float or std::uint16_t.
/// Each call enqueues its work; inputs and outputs must not overlap.
namespace kodet::tomo {

/// Makes the one image of `mean` the mean of the frames.
template <class Exec, class Sample>
void average_frames(Exec const& exec, Stack<Sample const, Exec> const& frames,
                    Stack<float, Exec> const& mean);

/// The detector's reading without a beam, and with a beam but no sample.
template <class Exec>
struct FlatField {
  Stack<float const, Exec> dark;   ///< One image.
  Stack<float const, Exec> flats;  ///< One image for each series.
  /// For each projection, its place among the series: 0.25 is a quarter of the way from the first to the
  /// second. Empty if there is only one.
  Array<float const, Exec> places;
};

/// Transmission, (counts - dark) / (flat - dark). With `repair_dead`, counts at or below the dark between two
/// live pixels are replaced by their mean. A pixel whose flat is not above the dark, or that is not finite,
/// is interpolated along its row. If it has no usable neighbours it becomes 1, or 0 without `repair_dead`,
/// which is meant for frames that hold attenuation.
template <class Exec, class Sample>
void normalize(Exec const& exec, Stack<Sample const, Exec> const& counts, FlatField<Exec> const& field,
               Stack<float, Exec> const& transmission, bool repair_dead = true);

/// The pixels of a range of rows whose flat is above the dark in some series. Waits for the result.
template <class Exec>
std::int64_t count_lit_pixels(Exec const& exec, FlatField<Exec> const& field, int first_row, int rows);

/// Replaces values further than `threshold` from the median of their 3 x 3 pixels by that median.
template <class Exec>
void remove_zingers(Exec const& exec, Stack<float const, Exec> const& frames, float threshold,
                    Stack<float, Exec> const& cleaned);

/// Averages squares of `factor` pixels a side, starting at `first_row`, until `binned` is full.
template <class Exec>
void bin_pixels(Exec const& exec, Stack<float const, Exec> const& frames, int factor, int first_row,
                Stack<float, Exec> const& binned);

/// Reorders the rows from `first_row` as (row, frame, column). With `logarithm`, t becomes -ln(max(t, 1e-6)).
template <class Exec>
void make_sinograms(Exec const& exec, Stack<float const, Exec> const& frames, int first_row, bool logarithm,
                    Stack<float, Exec> const& sinograms);

/// Subtracts from each column of each sinogram, in place, the amount by which its mean differs from the
/// median of the means within `width` columns. `workspace` grows as needed.
template <class Exec>
void remove_rings(Exec const& exec, Stack<float, Exec> const& sinograms, int width,
                  Array<float, Exec>& workspace);

}  // namespace kodet::tomo
