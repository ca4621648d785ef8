#pragma once

#include <functional>
#include <span>

#include <kodet/geometry/bvh_layout.hpp>
#include <kodet/geometry/sah_tree.hpp>

namespace kodet::bvh {

/// Stores a leaf's primitives and returns the child that refers to them.
using LeafWriter = std::function<std::uint32_t(std::span<Primitive const>)>;

/// Appends `tree` to `children` as nodes of `width` boxes each, the root first, and returns their grid.
/// Unused places hold an inverted box whose leaf is slot 0.
BoxGrid append_wide_tree(SahTree const& tree, int width, LeafWriter const& write_leaf,
                         std::vector<PackedBox>& children);

}  // namespace kodet::bvh
