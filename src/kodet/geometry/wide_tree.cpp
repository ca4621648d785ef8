#include <algorithm>
#include <array>

#include <kodet/geometry/wide_tree.hpp>

namespace kodet::bvh {
namespace {

constexpr int max_width = 8;
constexpr double last_plane = 65535;
constexpr double padding = 0.6;  // in steps; see PackedBox
// In visits to a node.
constexpr float leaf_cost = 0.3F;
constexpr float triangle_cost = 1.2F;
static_assert(SahTree::max_height < level_stack);

/// The cheapest way to group a binary tree into wide nodes and leaves (Ylitie, Karras and Laine 2017).
class Grouping {
 public:
  struct Members {
    std::array<std::uint32_t, max_width> nodes{};
    int count = 0;
  };

  Grouping(SahTree const& tree, int width)
      : tree_(tree), width_(width), costs_(tree.nodes.size() * (width - 1)) {
    for (auto index = static_cast<std::uint32_t>(tree.nodes.size()); index-- > 0;) {
      float best = std::min(cost_as_leaf(index), cost_as_node(index));
      for (int places = 1; places < width; ++places) {
        best = std::min(best, share(index, places).cost);
        costs_[std::size_t{index} * (width - 1) + places - 1] = best;
      }
    }
  }

  bool is_leaf(std::uint32_t index) const {
    return cost_as_leaf(index) < infinity && cost_as_leaf(index) <= cost_as_node(index);
  }

  /// The children of the wide node that stands for `index`; at most `places`.
  Members members(std::uint32_t index, int places) const {
    Members result;
    if (is_leaf(index)) {
      result.nodes[result.count++] = index;
    } else {
      open(index, places, result);
    }
    return result;
  }

 private:
  struct Share {
    float cost = infinity;
    int first_places = 1;
  };

  float cost(std::uint32_t index, int places) const {
    return costs_[std::size_t{index} * (width_ - 1) + places - 1];
  }

  /// The best division of `places` between a node's two children.
  Share share(std::uint32_t index, int places) const {
    SahTree::Node const& node = tree_.nodes[index];
    Share best;
    for (int first = 1; first < places && !node.is_leaf(); ++first) {
      float const total = cost(node.children, first) + cost(node.children + 1, places - first);
      if (total < best.cost) best = {total, first};
    }
    return best;
  }

  float cost_as_node(std::uint32_t index) const {
    return tree_.nodes[index].box.half_area() + share(index, width_).cost;
  }

  float cost_as_leaf(std::uint32_t index) const {
    SahTree::Node const& node = tree_.nodes[index];
    if (node.count > max_leaf_triangles ||
        (node.count > 1 && std::ranges::any_of(tree_.below(node), &Primitive::stands_alone))) {
      return infinity;
    }

    return node.box.half_area() * (leaf_cost + triangle_cost * static_cast<float>(node.count));
  }

  void open(std::uint32_t index, int places, Members& result) const {
    int const first_places = share(index, places).first_places;
    for (int side = 0; side < 2; ++side) {
      std::uint32_t const child = tree_.nodes[index].children + side;
      int const room = side == 0 ? first_places : places - first_places;
      if (cost(child, room) < cost(child, 1)) {
        open(child, room, result);
      } else {
        result.nodes[result.count++] = child;
      }
    }
  }

  SahTree const& tree_;
  int width_;
  std::vector<float> costs_;  ///< Of each node's subtree, as at most 1, 2, ... children of a wide node.
};

struct Writer {
  SahTree const& tree;
  Grouping grouping;
  int width;
  BoxGrid grid;
  LeafWriter const& write_leaf;
  std::vector<PackedBox>& children;

  /// `waiting` entries may be on a traversal's stack already; a node is narrowed where more would not fit.
  std::uint32_t append(std::uint32_t root, int waiting) const {
    int const places = clamp(level_stack - waiting - tree.nodes[root].height + 1, 2, width);
    Grouping::Members const members = grouping.members(root, places);
    std::size_t const first = children.size();
    children.resize(first + width, PackedBox{{0xFFFF, 0xFFFF, 0xFFFF}, leaf(0, 1)});
    for (int i = 0; i < members.count; ++i) {
      SahTree::Node const& node = tree.nodes[members.nodes[i]];
      std::uint32_t const child = grouping.is_leaf(members.nodes[i])
                                      ? write_leaf(tree.below(node))
                                      : append(members.nodes[i], waiting + members.count - 1);
      children[first + i] = pack(grid, node.box, child);
    }
    return static_cast<std::uint32_t>(first / width);
  }
};

}  // namespace

BoxGrid grid_around(Boxf const& box) {
  Boxf const roomy = box.padded(box.reach() * 0x1p-20F + largest_magnitude(box.size()) * 0x1p-14F);
  return {roomy.low, static_cast<float>(1 / last_plane) * roomy.size()};
}

PackedBox pack(BoxGrid const& grid, Boxf const& box, std::uint32_t child) {
  PackedBox result{{}, child};
  for (int axis = 0; axis < 3; ++axis) {
    auto const steps = [&](Vec3f point) {
      return (double{point[axis]} - grid.origin[axis]) / grid.step[axis];
    };
    auto const low = static_cast<std::uint32_t>(std::max(std::floor(steps(box.low) - padding), 0.0));
    auto const high = static_cast<std::uint32_t>(std::min(std::ceil(steps(box.high) + padding), last_plane));
    result.planes[axis] = low | high << 16;
  }
  return result;
}

void append_wide_tree(SahTree const& tree, int width, BoxGrid const& grid, LeafWriter const& write_leaf,
                      std::vector<PackedBox>& children) {
  Writer{tree, Grouping(tree, width), width, grid, write_leaf, children}.append(0, 0);
}

}  // namespace kodet::bvh
