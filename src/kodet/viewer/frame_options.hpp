#pragma once

#include <kodet/photon/scene_description.hpp>
#include <kodet/viewer/camera.hpp>

namespace kodet {

inline constexpr int max_layers = 32;
inline constexpr int max_samples = 8;
inline constexpr int max_picture_side = 16384;

/// Hides all that lies further than `offset` from the origin along `normal`, which may have any length.
struct CutPlane {
  Vec3d normal{1, 0, 0};
  double offset = 0;
};

struct FrameOptions {
  Camera camera{};
  int width = 1920;
  int height = 1080;
  std::optional<CutPlane> cut{};
  int layers = 10;  ///< The nearest faces that count on each ray.
  int samples = 1;  ///< Rays along each side of a pixel.
  Color background{11, 14, 20};

  std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
  void validate() const;

  /// The options that draw only `count` of this frame's rows.
  FrameOptions rows(int first, int count) const;
};

/// A face on a pixel's ray.
struct SeenFace {
  Vec3d position;
  std::uint32_t copy = 0;  ///< Counted over all placements.
  std::uint32_t part = 0;  ///< Of that copy's solid.
  float share = 0;         ///< Of the pixel's colour.
};

}  // namespace kodet
