#include <array>

#include <kodet/backends/float_octet.hpp>
#include <kodet/core/math.hpp>
#include <kodet/tomo/single_slice.hpp>

// A block of 4 x 6 pixels lies over fewer than 8 bins at any angle. The straight pieces of a row between
// those bins fit a vector, in which each pixel looks up its own.
namespace kodet::tomo::detail {
namespace {

constexpr int block_width = 4;
constexpr int block_height = 6;
constexpr int octets = block_width * block_height / 8;
constexpr int blocks_across = single_tile_side / block_width;
constexpr int blocks = blocks_across * (single_tile_side / block_height);
/// The tile's diagonal, and a vector's length beyond.
constexpr int window_bins = 80;
constexpr int stage_angles = 16;

constexpr int x_in_block(int pixel) { return pixel % block_width; }
constexpr int y_in_block(int pixel) { return pixel / block_width; }
constexpr int x_of_block(int block) { return block % blocks_across * block_width; }
constexpr int y_of_block(int block) { return block / blocks_across * block_height; }

template <int Count>
constexpr auto floats_of(int (*place)(int)) {
  std::array<float, Count> values{};
  for (int i = 0; i < Count; ++i) values[i] = static_cast<float>(place(i));
  return values;
}

/// The lowest value of x dx + y dy in a rectangle.
double lowest_within(Direction const& direction, int width, int height) {
  return min((width - 1) * direction.dx, 0.0) + min((height - 1) * direction.dy, 0.0);
}

/// What a tile sees of one projection.
struct alignas(32) Window {
  float values[window_bins + 8];
  float slopes[window_bins];
  float offsets[8 * octets];  ///< Of each pixel from the lowest of its block.
  int bins[blocks];           ///< The lowest pixel of each block lies on this bin, plus a fraction.
  float fractions[blocks];

  void fill(Direction const& direction, float const* row, int columns, int x, int y) {
    double const corner = direction.origin + x * direction.dx + y * direction.dy;
    int const first =
        static_cast<int>(std::floor(corner + lowest_within(direction, single_tile_side, single_tile_side))) -
        1;
    if (first >= 0 && first + window_bins + 8 <= columns) {
      for (int i = 0; i < window_bins + 8; i += 8) store_octet(load_octet(row + first + i), values + i);
    } else {
      for (int i = 0; i <= window_bins; ++i)
        values[i] = first + i >= 0 && first + i < columns ? row[first + i] : 0;
    }
    for (int i = 0; i < window_bins; ++i) slopes[i] = values[i + 1] - values[i];

    static constexpr auto pixel_x = floats_of<8 * octets>(x_in_block),
                          pixel_y = floats_of<8 * octets>(y_in_block);
    static constexpr auto block_x = floats_of<blocks>(x_of_block), block_y = floats_of<blocks>(y_of_block);
    auto const dx = static_cast<float>(direction.dx), dy = static_cast<float>(direction.dy);
    double const lowest = lowest_within(direction, block_width, block_height);
    for (int i = 0; i < 8 * octets; ++i)
      offsets[i] = pixel_x[i] * dx + pixel_y[i] * dy - static_cast<float>(lowest);
    auto const start = static_cast<float>(corner + lowest - first);
    for (int i = 0; i < blocks; ++i) {
      float const position = start + block_x[i] * dx + block_y[i] * dy;
      bins[i] = static_cast<int>(position);
      fractions[i] = position - static_cast<float>(bins[i]);
    }
  }

  void add_to(FloatOctet (&sums)[octets], int block) const {
    FloatOctet const slope = load_octet(slopes + bins[block]);
    FloatOctet const intercept =
        load_octet(values + bins[block]) - FloatOctet{0, 1, 2, 3, 4, 5, 6, 7} * slope;
    for (int i = 0; i < octets; ++i) {
      FloatOctet const position = load_octet(offsets + 8 * i) + fractions[block];
      sums[i] += look_up(intercept, position) + look_up(slope, position) * position;
    }
  }
};

}  // namespace

void backproject_tile(Sampling const& sampling, float const* sinogram, int x, int y, float* slice) {
  int const width = min(single_tile_side, sampling.region.width - x);
  int const height = min(single_tile_side, sampling.region.height - y);
  FloatOctet sums[blocks][octets] = {};
  Window windows[stage_angles];
  int const angles = static_cast<int>(sampling.directions.size());
  for (int first = 0; first < angles; first += stage_angles) {
    int const count = min(stage_angles, angles - first);
    for (int i = 0; i < count; ++i) {
      windows[i].fill(sampling.directions[first + i], sinogram + std::int64_t{first + i} * sampling.columns,
                      sampling.columns, x, y);
    }
    for (int block = 0; block < blocks; ++block) {
      if (x_of_block(block) >= width || y_of_block(block) >= height) continue;
      FloatOctet stage[octets] = {};
#pragma GCC unroll 4
      for (int i = 0; i < count; ++i) windows[i].add_to(stage, block);
      for (int i = 0; i < octets; ++i) sums[block][i] += stage[i];
    }
  }
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) {
      int const pixel = row % block_height * block_width + column % block_width;
      slice[std::int64_t{y + row} * sampling.region.width + x + column] =
          sums[row / block_height * blocks_across + column / block_width][pixel / 8][pixel % 8];
    }
  }
}

}  // namespace kodet::tomo::detail
