#pragma once

#include <kodet/backends/dealer.hpp>
#include <kodet/geometry/ray.hpp>

namespace kodet {

/// One CPU thread's share of a batch of rays. `order` lists their indices, or is null.
void cast_in_groups(bvh::Tree<VectorBoxes> const& tree, Ray const* rays, std::uint32_t const* order,
                    RayHit* hits, Dealer::Hand& hand);

}  // namespace kodet
