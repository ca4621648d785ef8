#pragma once

#include <kodet/geometry/assembly.hpp>
#include <kodet/geometry/box.hpp>
#include <kodet/geometry/hollow.hpp>

namespace kodet {

/// A ball in the middle of `bounds` that stays inside them, and clear of every placed triangle by more than
/// any rounding of coordinates up to `scale`. `boxes` enclose the placements.
Hollow find_hollow(Assembly const& assembly, std::vector<Boxd> const& boxes, Boxd const& bounds,
                   double scale);

}  // namespace kodet
