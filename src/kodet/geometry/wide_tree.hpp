#pragma once

#include <functional>
#include <span>

#include <kodet/geometry/bvh_layout.hpp>
#include <kodet/geometry/sah_tree.hpp>

namespace kodet::bvh {

/// Stores a leaf's primitives and returns the child that refers to them.
using LeafWriter = std::function<std::uint32_t(std::span<Primitive const>)>;

BoxGrid grid_around(Boxf const& box);

/// `box` on the grid, with room for the ray test's error.
PackedBox pack(BoxGrid const& grid, Boxf const& box, std::uint32_t child);

/// Appends `tree` to `children` as wide nodes, the root first. Unused places hold an inverted box whose leaf
/// is slot 0.
void append_wide_tree(SahTree const& tree, int width, BoxGrid const& grid, LeafWriter const& write_leaf,
                      std::vector<PackedBox>& children);

}  // namespace kodet::bvh
