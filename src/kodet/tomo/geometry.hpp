#pragma once

#include <optional>
#include <vector>

namespace kodet::tomo {

inline constexpr int max_columns = 32768;
inline constexpr int max_angles = 1 << 20;

/// A rectangle of a slice, in pixels.
struct Region {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// A parallel beam. At projection i, pixel (y, x) of a slice of side N lies on the detector column
///
///     center + shifts[i] + (x - (N-1)/2) cos(angles[i]) - (y - (N-1)/2) sin(angles[i])
///
/// where 0 is the middle of the first column.
struct Geometry {
  std::vector<double> angles{};  ///< In radians, in any order.
  int columns = 0;
  double center = 0;
  std::vector<double> shifts{};  ///< Of the axis, in pixels: one for each angle, or none.
  /// A full turn with the axis near one side of the detector, which makes the slice up to twice as wide.
  bool half_acquisition = false;
  std::optional<Region> region{};  ///< The part of each slice to make; by default all of it.
};

/// Throws InputError, naming the value, unless the geometry can be reconstructed.
void validate(Geometry const& geometry);

/// The side of a whole slice.
int slice_size(Geometry const& geometry);

/// The region if there is one, or else the whole slice.
Region output_region(Geometry const& geometry);

/// The column of the axis in one projection.
double axis_at(Geometry const& geometry, std::size_t projection);

/// One projection: pixel (y, x) of the output region lies on column origin + x dx + y dy.
struct Direction {
  double dx;
  double dy;
  double origin;
};

/// What the projectors need of a geometry.
struct Sampling {
  /// Validates the geometry.
  Sampling(Geometry const& geometry);

  /// Adds columns to both sides of the detector.
  void widen(int left, int right);

  std::vector<Direction> directions;
  int columns;
  int size;  ///< The side of the whole slice.
  Region region;
};

/// How many slices are worth taking together: 32, or more of those that are too small to fill a GPU.
int slices_at_once(Sampling const& sampling);

}  // namespace kodet::tomo
