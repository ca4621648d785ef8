#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <kodet/core/vec3.hpp>

namespace kodet {

/// No coordinate may be larger than this (1000 km).
inline constexpr double max_coordinate = 1e9;

/// Triangles that look outward when seen counter-clockwise. A mesh may be open.
struct Mesh {
  std::vector<Vec3f> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;

  /// Adds a flat polygon of existing vertices, convex or not.
  void add_polygon(std::span<std::uint32_t const> corners);

  /// The enclosed volume of a closed mesh; negative if it is inside out.
  double volume() const;

  /// Throws InputError for an empty mesh, a wrong index or a coordinate out of range.
  void validate() const;
};

}  // namespace kodet
