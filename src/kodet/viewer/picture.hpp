#pragma once

#include <kodet/photon/scene_description.hpp>

namespace kodet {

/// Row by row from the top.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<Color> pixels{};
  std::vector<float> depths{};  ///< From the camera to where half of a pixel is hidden; may be empty.

  std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width + x; }
  bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }

  /// Paints over the share `coverage` of a pixel, if there is such a pixel.
  void blend(int x, int y, Color color, float coverage = 1) {
    if (!contains(x, y)) return;
    float const share = coverage * static_cast<float>(color.opacity) / 255;
    auto const mix = [&](std::uint8_t under, std::uint8_t over) {
      return static_cast<std::uint8_t>(
          std::lrint(static_cast<float>(under) + share * static_cast<float>(over - under)));
    };
    Color& pixel = pixels[index(x, y)];
    pixel = {mix(pixel.red, color.red), mix(pixel.green, color.green), mix(pixel.blue, color.blue)};
  }
};

}  // namespace kodet
