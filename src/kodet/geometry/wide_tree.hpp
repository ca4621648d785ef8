#pragma once

#include <functional>
#include <span>

#include <kodet/geometry/bvh_layout.hpp>
#include <kodet/geometry/sah_tree.hpp>

namespace kodet::bvh {

/// The child that refers to a leaf's primitives. Several threads may ask at once.
using LeafNamer = std::function<std::uint32_t(std::span<Primitive const>)>;

BoxGrid grid_around(Boxf const& box);

/// `box` on the grid, with room for the ray test's error.
PackedBox pack(BoxGrid const& grid, Boxf const& box, std::uint32_t child);

/// Appends `tree` to `children` as wide nodes, the root first. Unused places hold an inverted box whose leaf
/// is slot 0.
void append_wide_tree(SahTree const& tree, int width, BoxGrid const& grid, LeafNamer const& name_leaf,
                      LargeVector<PackedBox>& children);

/// Appends trees whose nodes are each numbered from 0, and returns the numbers of their roots.
std::vector<std::uint32_t> append_trees(std::span<LargeVector<PackedBox> const> trees, int width,
                                        LargeVector<PackedBox>& children);

}  // namespace kodet::bvh
