#pragma once

#include <optional>

#include <kodet/geometry/assembly.hpp>
#include <kodet/photon/material.hpp>
#include <kodet/photon/surface.hpp>

namespace kodet {

/// How a part is drawn: sRGB and opacity, each from 0 to 255. Photons take no notice of it.
struct alignas(4) Color {
  std::uint8_t red = 0, green = 0, blue = 0, opacity = 255;
};

/// A mesh, with the names of the materials on its two sides and of its surface (empty for none).
struct Part {
  Mesh mesh;
  std::string inside;
  std::string outside;
  std::string surface{};
  std::optional<Color> color{};
};

struct Solid {
  std::string name;
  std::vector<Part> parts;
};

/// Copies of one solid.
struct Placement {
  std::string solid;
  std::vector<Transform> transforms{Transform{}};
  bool channels = false;  ///< Each copy is a readout channel, numbered in order over all placements.
};

/// A detector on the host, from which a Scene is built. Its parts refer to each other by name.
struct SceneDescription {
  std::string world;  ///< The material outside every solid.
  std::vector<Material> materials{};
  std::vector<Surface> surfaces{};
  std::vector<Solid> solids{};
  std::vector<Placement> placements{};

  /// The geometry alone, with one placement for each copy. It borrows this description's meshes.
  Assembly assembly() const;

  /// The channel of each copy, or no_channel.
  std::vector<std::int32_t> channel_of_copies() const;
  std::uint32_t channels() const;
};

}  // namespace kodet
