#pragma once

#include <kodet/backends/stack.hpp>
#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo::detail {

KODET_FUNCTION bool is_finite(float value) { return std::fabs(value) < infinity; }

/// Returns the number of slices. Throws InputError unless both stacks have as many, in the shapes sampled.
template <class Sinograms, class Slices>
int require_shapes(Sampling const& sampling, Sinograms const& sinograms, Slices const& slices) {
  std::size_t const count =
      std::is_const_v<typename Slices::value_type> ? slices.extent(0) : sinograms.extent(0);
  require_shape(sinograms, "sinograms", count, sampling.directions.size(), sampling.columns);
  require_shape(slices, "slices", count, sampling.region.height, sampling.region.width);
  return static_cast<int>(count);
}

inline void require_rows(int first, std::int64_t count, int rows) {
  if (first < 0 || count < 0 || count > rows - first) {
    throw InputError("frames of ", rows, " rows do not hold ", count, " rows from row ", first);
  }
}

/// Waits, and throws InputError if a value is not finite. The message gives its place in the stack `name`, of
/// which these are the images from number `first_image`.
template <class Exec>
void require_finite(Exec const& exec, Stack<float const, Exec> const& images, char const* name,
                    std::size_t first_image = 0);

}  // namespace kodet::tomo::detail
