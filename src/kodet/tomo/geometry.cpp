#include <algorithm>
#include <cmath>

#include <kodet/core/error.hpp>
#include <kodet/tomo/angles.hpp>
#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo {
namespace {

void validate_axis(Geometry const& geometry) {
  if (!geometry.shifts.empty() && geometry.shifts.size() != geometry.angles.size()) {
    throw InputError("there are ", geometry.shifts.size(), " axis shifts for ", geometry.angles.size(),
                     " projections");
  }
  double const last = geometry.columns - 1;
  if (!(geometry.center >= -0.5 && geometry.center <= last + 0.5)) {
    throw InputError("the centre, ", geometry.center, ", lies outside the columns 0 to ", last);
  }
  for (std::size_t i = 0; i < geometry.angles.size(); ++i) {
    double const axis = axis_at(geometry, i);
    if (!(std::abs(axis - geometry.center) <= geometry.columns)) {
      throw InputError("the axis shift of projection ", i, " is ", geometry.shifts[i],
                       ", but the detector has ", geometry.columns, " columns");
    }
    if (geometry.half_acquisition && std::min(axis, last - axis) < 1) {
      throw InputError("half-acquisition needs the axis at least 1 column inside the detector, but it is at ",
                       axis, " in projection ", i);
    }
  }
}

}  // namespace

void validate(Geometry const& geometry) {
  if (geometry.columns < 1 || geometry.columns > max_columns) {
    throw InputError("the detector has ", geometry.columns, " columns; use 1 to ", max_columns);
  }
  validate_angles(geometry.angles);
  validate_axis(geometry);
  if (geometry.half_acquisition && !covers_full_turn(geometry.angles)) {
    throw InputError("half-acquisition needs angles over a full turn");
  }
  int const size = slice_size(geometry);
  auto const [x, y, width, height] = output_region(geometry);
  if (x < 0 || y < 0 || width < 1 || height < 1 || width > size - x || height > size - y) {
    throw InputError("the region of ", width, " x ", height, " pixels at x = ", x, ", y = ", y,
                     " does not lie inside the slice of ", size, " x ", size);
  }
}

int slice_size(Geometry const& geometry) {
  if (!geometry.half_acquisition) return geometry.columns;
  return static_cast<int>(
             std::lround(2 * std::max(geometry.center, geometry.columns - 1 - geometry.center))) +
         1;
}

Region output_region(Geometry const& geometry) {
  return geometry.region.value_or(Region{0, 0, slice_size(geometry), slice_size(geometry)});
}

double axis_at(Geometry const& geometry, std::size_t projection) {
  return geometry.center + (geometry.shifts.empty() ? 0 : geometry.shifts[projection]);
}

Sampling::Sampling(Geometry const& geometry) : columns(geometry.columns) {
  validate(geometry);
  size = slice_size(geometry);
  region = output_region(geometry);
  double const middle = (size - 1) / 2.0;
  for (std::size_t i = 0; i < geometry.angles.size(); ++i) {
    double const dx = std::cos(geometry.angles[i]);
    double const dy = -std::sin(geometry.angles[i]);
    directions.push_back(
        {dx, dy, axis_at(geometry, i) + (region.x - middle) * dx + (region.y - middle) * dy});
  }
}

void Sampling::widen(int left, int right) {
  columns += left + right;
  for (Direction& direction : directions) direction.origin += left;
}

int slices_at_once(Sampling const& sampling) {
  std::size_t const values = std::max<std::size_t>(sampling.directions.size(), sampling.size) *
                             std::max(sampling.columns, sampling.size);
  return 32 * static_cast<int>(std::clamp<std::size_t>((1 << 18) / values, 1, 32));
}

}  // namespace kodet::tomo
