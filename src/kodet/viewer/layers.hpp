#pragma once

#include <kodet/backends/loop_hints.hpp>
#include <kodet/geometry/ray.hpp>
#include <kodet/photon/scene_description.hpp>

namespace kodet::viewer {

struct alignas(16) Layer {
  float distance;
  std::uint32_t part;  ///< Counted over the parts of all solids.
  std::uint32_t instance;
  std::uint32_t slot;
};

/// Above the rounding of a distance to float, as a share of it.
inline constexpr float same_distance = 0x1p-21F;

/// Keeps a ray's nearest visible faces in order, and looks no further than an opaque one.
struct NearestLayers {
  Layer* layers;  ///< Held apart, so that the other members can stay in registers.
  bvh::Triangle const* triangles;
  Color const* part_colors;
  int capacity;
  float limit;
  int count = 0;

  KODET_FUNCTION void add(bvh::Crossing const& crossing) {
    auto const distance = static_cast<float>(crossing.distance);
    if (distance > limit) return;
    Layer const layer{distance, triangles[crossing.slot].part, crossing.instance, crossing.slot};
    std::uint8_t const opacity = part_colors[layer.part].opacity;
    if (opacity == 0) return;

    float const tolerance = crossing.contact + same_distance * distance;
    int place = count;
    KODET_GPU_UNROLL(1)
    for (; place > 0; --place) {
      Layer const other = layers[place - 1];
      if (std::fabs(distance - other.distance) > tolerance) {
        if (distance > other.distance) break;
        continue;
      }
      // A ray through an edge crosses both of its triangles.
      if (layer.part == other.part && layer.instance == other.instance) return;
      // Faces that touch take a fixed order, or rounding would speckle them.
      if (layer.part != other.part ? layer.part < other.part : layer.instance < other.instance) break;
    }
    if (place == capacity) return;
    count = kodet::min(count + 1, capacity);
    KODET_GPU_UNROLL(1)
    for (int i = count - 1; i > place; --i) layers[i] = layers[i - 1];
    layers[place] = layer;
    if (opacity == 255) limit = kodet::min(limit, distance + tolerance);
    if (count == capacity) limit = kodet::min(limit, layers[count - 1].distance);
  }
};

}  // namespace kodet::viewer
