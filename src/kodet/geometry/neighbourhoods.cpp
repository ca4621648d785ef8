#include <algorithm>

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
void gather(std::vector<PackedBox> const& children, int width, std::uint32_t node, Boxf const& region,
            std::vector<Primitive>& leaves) {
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

std::vector<PackedBox> append_neighbourhoods(std::size_t instances, int width,
                                             std::vector<PackedBox>& children) {
  std::vector<PackedBox> neighbourhoods(instances, nowhere);
  if (instances > most_instances) return neighbourhoods;
  for (PackedBox const& child : children) {
    if (is_node(child.payload) || triangles_in(child.payload) > 0) continue;
    // A ray that leaves this box is clear of the instance's own.
    neighbourhoods[first_of(child.payload)] = pack(unit_grid, unpack(child).padded(margin), 0);
  }

  std::vector<std::vector<PackedBox>> trees(instances);
#pragma omp parallel for schedule(dynamic, 64) if (instances > 256)
  for (std::size_t i = 0; i < instances; ++i) {
    std::vector<Primitive> leaves;
    gather(children, width, 0, unpack(neighbourhoods[i]).padded(margin), leaves);
    if (leaves.size() > most_neighbours) continue;
    auto const same_leaf = [](std::span<Primitive const> members) { return members[0].index; };
    append_wide_tree(SahTree(std::move(leaves)), width, unit_grid, same_leaf, trees[i]);
  }

  for (std::size_t i = 0; i < instances; ++i) {
    auto const root = static_cast<std::uint32_t>(children.size() / width);
    for (PackedBox child : trees[i]) {
      if (is_node(child.payload)) child.payload += root;
      children.push_back(child);
    }
    neighbourhoods[i].payload = root;
    if (trees[i].empty()) neighbourhoods[i] = nowhere;
  }
  return neighbourhoods;
}

}  // namespace kodet::bvh
