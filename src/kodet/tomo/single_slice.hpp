#pragma once

#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo::detail {

inline constexpr int single_tile_side = 48;

/// Back-projects one tile of one slice on a CPU, which then has no slices to fill its vectors with, and puts
/// neighbouring pixels there instead. The tile's first pixel is (y, x).
void backproject_tile(Sampling const& sampling, float const* sinogram, int x, int y, float* slice);

}  // namespace kodet::tomo::detail
