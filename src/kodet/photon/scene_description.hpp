#pragma once

#include <map>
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
  std::string inward_surface{};   ///< Replaces `surface` for photons that come from outside.
  std::string outward_surface{};  ///< Replaces `surface` for photons that come from inside.
  std::string volume{};           ///< The Volume that it bounds, which then gives it its surfaces.
};

/// A place in a tree of nested volumes, which chooses surfaces as Geant4 does: by the volumes on the two
/// sides of a boundary, however many faces touch there. Any number of copies may share one.
struct Volume {
  std::string name;
  std::string mother{};  ///< A photon that leaves a volume with no mother has escaped.
  std::string skin{};
  std::map<std::string, std::string> borders{};  ///< The surface on the way into each other volume.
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
  std::vector<std::int32_t> report_to{};  ///< Instead, for each copy the channel that gets its hits, or -1.
};

/// A detector on the host, from which a Scene is built. Its parts refer to each other by name.
struct SceneDescription {
  std::string world;  ///< The material outside every solid.
  std::vector<Material> materials{};
  std::vector<Surface> surfaces{};
  std::vector<Solid> solids{};
  std::vector<Placement> placements{};
  std::vector<Volume> volumes{};

  /// The geometry alone, with one placement for each copy. It borrows this description's meshes.
  Assembly assembly() const;

  /// The channel that gets each copy's hits, or no_channel.
  std::vector<std::int32_t> channel_of_copies() const;
  std::uint32_t channels() const;
};

}  // namespace kodet
