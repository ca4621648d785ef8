#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace kodet {

struct Point2 {
  double x = 0, y = 0;

  bool operator==(Point2 const&) const = default;
};

inline constexpr std::size_t max_polygon_corners = 20000;

/// Positive if the outline runs counter-clockwise.
double signed_area(std::vector<Point2> const& outline);

/// Whether any two edges cross.
bool crosses_itself(std::vector<Point2> const& outline);

/// Cuts a counter-clockwise outline into triangles, given as indices of its corners.
std::vector<std::array<std::uint32_t, 3>> triangulate(std::vector<Point2> const& outline);

}  // namespace kodet
