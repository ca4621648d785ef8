#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <span>

#include <kodet/geometry/bvh_layout.hpp>
#include <kodet/geometry/sah_tree.hpp>

namespace kodet::bvh {
namespace {

constexpr int max_bins = 32;
constexpr float node_cost = 0.8F;  // in triangle tests
constexpr std::size_t smallest_task = 2048;

struct Bin {
  Boxf box;
  std::uint32_t count = 0;

  void add(Bin const& other) {
    box.grow(other.box);
    count += other.count;
  }
  float cost() const { return box.half_area() * static_cast<float>(count); }
};

struct Split {
  float cost = infinity;
  int axis = 0;
  int bin = 0;
};

class Binning {
 public:
  Binning(Boxf const& centres, std::size_t count)
      : centres_(centres), bins_(static_cast<int>(std::min<std::size_t>(max_bins, 2 * count))) {
    for (int axis = 0; axis < 3; ++axis) {
      float const size = centres.size()[axis];
      scale_[axis] = size > 1e-30F ? static_cast<float>(bins_) / size : 0;
    }
  }

  int bin(Primitive const& primitive, int axis) const {
    return std::min(bins_ - 1,
                    static_cast<int>((primitive.box.centre() - centres_.low)[axis] * scale_[axis]));
  }

  Split best_split(std::span<Primitive const> primitives) const {
    std::array<std::array<Bin, max_bins>, 3> bins;
    for (Primitive const& primitive : primitives) {
      for (int axis = 0; axis < 3; ++axis) bins[axis][bin(primitive, axis)].add({primitive.box, 1});
    }
    Split best;
    for (int axis = 0; axis < 3; ++axis) {
      std::array<float, max_bins> cost_above{};
      Bin above;
      for (int i = bins_ - 1; i > 0; --i) {
        above.add(bins[axis][i]);
        cost_above[i] = above.count > 0 ? above.cost() : infinity;
      }
      Bin below;
      for (int i = 1; i < bins_; ++i) {
        below.add(bins[axis][i - 1]);
        float const cost = below.count > 0 ? below.cost() + cost_above[i] : infinity;
        if (cost < best.cost) best = {cost, axis, i};
      }
    }
    return best;
  }

 private:
  Boxf centres_;
  int bins_;
  std::array<float, 3> scale_{};
};

/// Reorders the primitives and returns how many go to the first child, or 0 for a leaf.
std::size_t divide(std::span<Primitive> primitives, Boxf const& box, int depth) {
  std::size_t const count = primitives.size();
  if (count == 1) return 0;
  Boxf centres;
  for (Primitive const& primitive : primitives) centres.grow(primitive.box.centre());
  Binning const binning(centres, count);
  bool const must_halve = depth + static_cast<int>(std::bit_width(count)) >= SahTree::max_height;
  Split const split = must_halve ? Split{} : binning.best_split(primitives);

  if (count <= max_leaf_triangles && std::ranges::none_of(primitives, &Primitive::is_instance) &&
      box.half_area() * (static_cast<float>(count) - node_cost) <= split.cost) {
    return 0;
  }
  if (split.cost < infinity) {
    auto const is_below = [&](Primitive const& primitive) {
      return binning.bin(primitive, split.axis) < split.bin;
    };
    return std::partition(primitives.begin(), primitives.end(), is_below) - primitives.begin();
  }
  Vec3f const size = centres.size();
  int const axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  std::ranges::nth_element(primitives, primitives.begin() + static_cast<std::ptrdiff_t>(count / 2), {},
                           [&](Primitive const& primitive) { return primitive.box.centre()[axis]; });
  return count / 2;
}

void build(SahTree& tree, std::atomic<std::uint32_t>& used, std::uint32_t index,
           std::span<Primitive> primitives, int depth) {
  SahTree::Node& node = tree.nodes[index];
  for (Primitive const& primitive : primitives) node.box.grow(primitive.box);
  std::size_t const below = divide(primitives, node.box, depth);
  if (below == 0) {
    node.first = static_cast<std::uint32_t>(primitives.data() - tree.primitives.data());
    node.count = static_cast<std::uint16_t>(primitives.size());
    return;
  }
  std::uint32_t const first = node.first = used.fetch_add(2);
  if (primitives.size() >= smallest_task) {
#pragma omp task shared(tree, used)
    build(tree, used, first, primitives.first(below), depth + 1);
    build(tree, used, first + 1, primitives.subspan(below), depth + 1);
#pragma omp taskwait
  } else {
    build(tree, used, first, primitives.first(below), depth + 1);
    build(tree, used, first + 1, primitives.subspan(below), depth + 1);
  }
  node.height = 1 + std::max(tree.nodes[first].height, tree.nodes[first + 1].height);
}

}  // namespace

SahTree::SahTree(std::vector<Primitive> unordered)
    : primitives(std::move(unordered)), nodes(2 * primitives.size()) {
  std::atomic<std::uint32_t> used = 1;
#pragma omp parallel if (primitives.size() >= smallest_task)
#pragma omp single
  build(*this, used, 0, primitives, 0);
  nodes.resize(used);
}

}  // namespace kodet::bvh
