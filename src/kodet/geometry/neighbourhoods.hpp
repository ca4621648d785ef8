#pragma once

#include <kodet/geometry/wide_tree.hpp>

namespace kodet::bvh {

/// Appends, for each instance of the top level in `children`, a small tree of the leaves that reach into its
/// box. Returns those boxes with their roots. Where the leaves are too many, the box is one that no ray is
/// in.
LargeVector<PackedBox> append_neighbourhoods(std::size_t instances, int width,
                                             LargeVector<PackedBox>& children);

}  // namespace kodet::bvh
