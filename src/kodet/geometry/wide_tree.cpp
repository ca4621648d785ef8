#include <algorithm>
#include <array>

#include <kodet/geometry/wide_tree.hpp>

namespace kodet::bvh {
namespace {

constexpr int max_width = 8;
constexpr double last_plane = 65535;
constexpr double padding = 0.6;  // in steps; see PackedBox
static_assert(SahTree::max_height < level_stack);

BoxGrid grid_around(Boxf const& box) {
  Boxf const roomy = box.padded(box.reach() * 0x1p-20F + largest_magnitude(box.size()) * 0x1p-14F);
  return {roomy.low, static_cast<float>(1 / last_plane) * roomy.size()};
}

struct Collapser {
  SahTree const& tree;
  int width;
  LeafWriter const& write_leaf;
  std::vector<PackedBox>& children;
  BoxGrid grid;

  PackedBox packed(Boxf const& box, std::uint32_t child) const {
    PackedBox result{{}, child};
    for (int axis = 0; axis < 3; ++axis) {
      auto const steps = [&](Vec3f point) {
        return (double{point[axis]} - grid.origin[axis]) / grid.step[axis];
      };
      auto const low = static_cast<std::uint32_t>(std::max(std::floor(steps(box.low) - padding), 0.0));
      auto const high =
          static_cast<std::uint32_t>(std::min(std::ceil(steps(box.high) + padding), last_plane));
      result.planes[axis] = low | high << 16;
    }
    return result;
  }

  /// Opens the largest inner node again and again, while a traversal's stack would still hold what it
  /// must. `waiting` entries may be on that stack already.
  int gather(std::uint32_t root, int waiting, std::array<std::uint32_t, max_width>& members) const {
    members[0] = root;
    int count = 1;
    for (; count < width; ++count) {
      int largest = -1;
      int tallest = 0;
      for (int i = 0; i < count; ++i) {
        SahTree::Node const& node = tree.nodes[members[i]];
        tallest = std::max<int>(tallest, node.height);
        if (node.count == 0 &&
            (largest < 0 || node.box.half_area() > tree.nodes[members[largest]].box.half_area())) {
          largest = i;
        }
      }
      if (largest < 0 || (count > 1 && waiting + count + tallest > level_stack)) break;
      members[largest] = tree.nodes[members[largest]].first;
      members[count] = members[largest] + 1;
    }
    return count;
  }

  std::uint32_t append(std::uint32_t root, int waiting) const {
    std::array<std::uint32_t, max_width> members{};
    int const count = gather(root, waiting, members);
    std::size_t const first = children.size();
    children.resize(first + width, PackedBox{{0xFFFF, 0xFFFF, 0xFFFF}, leaf(0, 1)});
    for (int i = 0; i < count; ++i) {
      SahTree::Node const& node = tree.nodes[members[i]];
      std::uint32_t const child = node.count > 0
                                      ? write_leaf(std::span(tree.primitives).subspan(node.first, node.count))
                                      : append(members[i], waiting + count - 1);
      children[first + i] = packed(node.box, child);
    }
    return static_cast<std::uint32_t>(first / width);
  }
};

}  // namespace

BoxGrid append_wide_tree(SahTree const& tree, int width, LeafWriter const& write_leaf,
                         std::vector<PackedBox>& children) {
  Collapser const collapser{tree, width, write_leaf, children, grid_around(tree.nodes[0].box)};
  collapser.append(0, 0);
  return collapser.grid;
}

}  // namespace kodet::bvh
