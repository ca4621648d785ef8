#pragma once

#include <kodet/geometry/mesh.hpp>
#include <kodet/geometry/polygon.hpp>

// Shapes are centred on the origin, with z as their axis. Vertices lie on the ideal surface.
namespace kodet {

inline constexpr int default_segments = 64;
inline constexpr std::size_t max_shape_triangles = 50'000'000;

Mesh make_box(Vec3d size);
Mesh make_cylinder(double radius, double height, int segments = default_segments);
Mesh make_sphere(double radius, int segments = default_segments);

/// A prism over an outline in (x, y), which may be concave and may run either way.
Mesh make_extruded(std::vector<Point2> outline, double height);

/// A profile in (radius, z), turned about z. One that ends where it began, or has both ends on the axis,
/// gives a closed solid whichever way it runs. An open one looks away from the axis where z rises.
Mesh make_revolved(std::vector<Point2> profile, int segments = default_segments);

}  // namespace kodet
