#pragma once

#include <kodet/geometry/assembly.hpp>
#include <kodet/geometry/box.hpp>
#include <kodet/geometry/hollow.hpp>

namespace kodet {

/// A ball about `centre` that stays clear of every placed triangle, by more than any rounding of
/// coordinates up to `scale`. `boxes` enclose the placements.
Hollow find_hollow(Assembly const& assembly, std::vector<Boxd> const& boxes, Vec3d centre, double scale);

}  // namespace kodet
