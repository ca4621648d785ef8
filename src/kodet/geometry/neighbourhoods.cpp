#include <algorithm>

#include <kodet/core/blocks.hpp>
#include <kodet/geometry/neighbourhoods.hpp>

namespace kodet::bvh {
namespace {

constexpr std::size_t most_neighbours = 40;
constexpr std::size_t most_instances = 1 << 20;  // beyond it, the small trees' memory outweighs their use
constexpr float margin = 3;                      // in steps: several times the ray test's error
constexpr PackedBox nowhere{{0xFFFF, 0xFFFF, 0xFFFF}, 0};

// All boxes here are measured in steps of the top level's grid.
constexpr BoxGrid unit_grid{{0, 0, 0}, {1, 1, 1}};

Boxf unpack(PackedBox const& box) {
  auto const corner = [&](int shift) {
    return Vec3f(Vec3<std::uint32_t>{box.planes[0] >> shift & 0xFFFF, box.planes[1] >> shift & 0xFFFF,
                                     box.planes[2] >> shift & 0xFFFF});
  };
  return {corner(0), corner(16)};
}

/// Adds the parts of the leaves below `node` that lie in `region`, until there are too many.
void gather(LargeVector<PackedBox> const& children, int width, std::uint32_t node, Boxf const& region,
            LargeVector<Primitive>& leaves) {
  for (PackedBox const& child : std::span(children).subspan(std::size_t{node} * width, width)) {
    Boxf const shared = unpack(child).within(region);
    if (shared.empty() || leaves.size() > most_neighbours) continue;
    if (is_node(child.payload)) {
      gather(children, width, child.payload, region, leaves);
    } else {
      leaves.push_back({shared, child.payload, true});
    }
  }
}

}  // namespace

LargeVector<PackedBox> append_neighbourhoods(std::size_t instances, int width,
                                             LargeVector<PackedBox>& children) {
  LargeVector<PackedBox> neighbourhoods(instances, nowhere);
  if (instances == 0 || instances > most_instances) return neighbourhoods;
  for (PackedBox const& child : children) {
    if (is_node(child.payload) || triangles_in(child.payload) > 0) continue;
    // A ray that leaves this box is clear of the instance's own.
    neighbourhoods[first_of(child.payload)] = pack(unit_grid, unpack(child).padded(margin), 0);
  }

  std::vector<LargeVector<PackedBox>> trees(instances);
  for_each_in_blocks(instances, 64, [&](std::size_t i) {
    LargeVector<Primitive> leaves;
    gather(children, width, 0, unpack(neighbourhoods[i]).padded(margin), leaves);
    if (leaves.size() > most_neighbours) return;
    auto const same_leaf = [](std::span<Primitive const> members) { return members[0].index; };
    append_wide_tree(SahTree(std::move(leaves)), width, unit_grid, same_leaf, trees[i]);
  });

  std::vector<std::uint32_t> const roots = append_trees(trees, width, children);
  for (std::size_t i = 0; i < instances; ++i) {
    neighbourhoods[i].payload = roots[i];
    if (trees[i].empty()) neighbourhoods[i] = nowhere;
  }
  return neighbourhoods;
}

}  // namespace kodet::bvh
