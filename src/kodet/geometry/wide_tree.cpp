#include <algorithm>
#include <array>

#include <kodet/core/blocks.hpp>
#include <kodet/geometry/wide_tree.hpp>

namespace kodet::bvh {
namespace {

constexpr int max_width = 8;
constexpr double last_plane = 65535;
constexpr double padding = 0.6;  // in steps; see PackedBox
// In visits to a node.
constexpr float leaf_cost = 0.3F;
constexpr float triangle_cost = 1.2F;
/// A subtree of at most so many primitives is one thread's work.
constexpr std::uint32_t branch_size = 1 << 14;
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
    std::vector<std::uint32_t> trunk, branches;
    part(0, trunk, branches);
    for_each_in_blocks(branches.size(), 1, [&](std::size_t i) {
      SahTree::Node const& root = tree.nodes[branches[i]];
      for (std::uint32_t below = 2 * (root.count - 1); below-- > 0;) find_costs(root.children + below);
      find_costs(branches[i]);
    });
    for (std::uint32_t const index : trunk) find_costs(index);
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

  /// Lists the roots of the branches, and the nodes above them, each after its children.
  void part(std::uint32_t index, std::vector<std::uint32_t>& trunk,
            std::vector<std::uint32_t>& branches) const {
    SahTree::Node const& node = tree_.nodes[index];
    if (node.count <= branch_size) return branches.push_back(index);
    for (int side = 0; side < 2; ++side) part(node.children + side, trunk, branches);
    trunk.push_back(index);
  }

  /// Those of its children must be known.
  void find_costs(std::uint32_t index) {
    float best = std::min(cost_as_leaf(index), cost_as_node(index));
    for (int places = 1; places < width_; ++places) {
      best = std::min(best, share(index, places).cost);
      costs_[std::size_t{index} * (width_ - 1) + places - 1] = best;
    }
  }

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
  LargeVector<float> costs_;  ///< Of each node's subtree, as at most 1, 2, ... children of a wide node.
};

/// A subtree that is yet to be written, and the place of the child that will refer to it.
struct Branch {
  std::uint32_t root;
  int waiting;
  std::size_t place;
};

struct Writer {
  SahTree const& tree;
  Grouping grouping;
  int width;
  BoxGrid grid;
  LeafNamer const& name_leaf;

  /// `waiting` entries may be on a traversal's stack already; a node is narrowed where more would not fit.
  /// Below a large node it stops at the branches, and lists them.
  std::uint32_t append(std::uint32_t root, int waiting, LargeVector<PackedBox>& children,
                       std::vector<Branch>& branches) const {
    int const places = clamp(level_stack - waiting - tree.nodes[root].height + 1, 2, width);
    Grouping::Members const members = grouping.members(root, places);
    waiting += members.count - 1;
    std::size_t const first = children.size();
    children.resize(first + width, PackedBox{{0xFFFF, 0xFFFF, 0xFFFF}, leaf(0, 1)});
    for (int i = 0; i < members.count; ++i) {
      SahTree::Node const& node = tree.nodes[members.nodes[i]];
      std::uint32_t child = none;
      if (grouping.is_leaf(members.nodes[i])) {
        child = name_leaf(tree.below(node));
      } else if (tree.nodes[root].count > branch_size && node.count <= branch_size) {
        branches.push_back({members.nodes[i], waiting, first + i});
      } else {
        child = append(members.nodes[i], waiting, children, branches);
      }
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

void append_wide_tree(SahTree const& tree, int width, BoxGrid const& grid, LeafNamer const& name_leaf,
                      LargeVector<PackedBox>& children) {
  Writer const writer{tree, Grouping(tree, width), width, grid, name_leaf};
  std::vector<Branch> branches;
  writer.append(0, 0, children, branches);
  std::vector<LargeVector<PackedBox>> trees(branches.size());
  for_each_in_blocks(branches.size(), 1, [&](std::size_t i) {
    LargeVector<PackedBox> own;
    own.reserve(2 * std::size_t{tree.nodes[branches[i].root].count});
    writer.append(branches[i].root, branches[i].waiting, own, branches);
    trees[i] = std::move(own);
  });
  std::vector<std::uint32_t> const roots = append_trees(trees, width, children);
  for (std::size_t i = 0; i < branches.size(); ++i) children[branches[i].place].payload = roots[i];
}

std::vector<std::uint32_t> append_trees(std::span<LargeVector<PackedBox> const> trees, int width,
                                        LargeVector<PackedBox>& children) {
  std::vector<std::uint32_t> roots;
  std::size_t size = children.size();
  for (auto const& tree : trees) {
    roots.push_back(static_cast<std::uint32_t>(size / width));
    size += tree.size();
  }
  children.resize(size);
  for_each_in_blocks(trees.size(), 64, [&](std::size_t i) {
    std::size_t place = std::size_t{roots[i]} * width;
    for (PackedBox child : trees[i]) {
      if (is_node(child.payload)) child.payload += roots[i];
      children[place++] = child;
    }
  });
  return roots;
}

}  // namespace kodet::bvh
