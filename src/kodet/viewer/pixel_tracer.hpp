#pragma once

#include <kodet/backends/loop_hints.hpp>
#include <kodet/viewer/frame_options.hpp>
#include <kodet/viewer/layers.hpp>
#include <kodet/viewer/shading.hpp>

namespace kodet::viewer {

/// A ray from the camera, shortened to the side of the cut that is shown.
struct SightLine {
  Vec3d origin;
  Vec3f direction;
  float start, length;  ///< `start` is the distance from the camera to `origin`.
};

template <class Node>
struct PixelTracer {
  bvh::Tree<Node> tree;
  Color const* part_colors;
  Tint const* tints;
  Projection view;
  Vec3f cut_normal;
  double cut_height;  ///< Of the camera above the cut; minus infinity without one.
  int layers;

  KODET_FUNCTION SightLine sight_line(float x, float y) const {
    Vec3f const direction = view.direction(x, y);
    double const climb = dot(cut_normal, direction);
    if (cut_height <= 0)
      return {view.origin, direction, 0, climb > 0 ? static_cast<float>(-cut_height / climb) : infinity};
    if (climb > -1e-9) return {view.origin, direction, 0, 0};
    double const start = -cut_height / climb;
    return {view.origin + start * Vec3d(direction), direction, static_cast<float>(start), infinity};
  }

  /// Calls viewer.see(layer, copy, share) for the faces on the line from the front, and returns the
  /// background's share.
  template <class Viewer>
  KODET_FUNCTION float look(SightLine const& line, Viewer& viewer) const {
    Layer found[max_layers];
    NearestLayers nearest{found, tree.triangles, part_colors, layers, line.length};
    bvh::traverse(tree, line.origin, line.direction, nearest);

    float clear = 1;
    KODET_GPU_UNROLL(1)
    for (int i = 0; i < nearest.count && clear > 0; ++i) {
      Layer const layer = found[i];
      std::uint32_t const copy = tree.placement(layer.slot, layer.instance);
      std::uint8_t const opacity =
          tints[copy].state == Tint::State::hit ? 255 : part_colors[layer.part].opacity;
      float const share = opacity == 255 ? clear : clear * static_cast<float>(opacity) * (1.0F / 255);
      viewer.see(layer, copy, share);
      clear -= share;
    }
    return clear;
  }
};

}  // namespace kodet::viewer
