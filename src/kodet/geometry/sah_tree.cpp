#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include <kodet/geometry/sah_tree.hpp>

namespace kodet::bvh {
namespace {

constexpr std::size_t smallest_task = 2048;
constexpr std::size_t samples = 4096;  // of a large node's primitives, which are enough to choose its split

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

/// Every `stride`-th primitive stands for the others. The stride is odd, since meshes repeat in even periods.
std::size_t stride_for(std::size_t count) { return count / samples | 1; }

template <int Bins>
class Binning {
 public:
  explicit Binning(Boxf const& centres) : low_(centres.low) {
    for (int axis = 0; axis < 3; ++axis) {
      float const size = centres.size()[axis];
      scale_[axis] = size > 1e-30F ? Bins / size : 0;
    }
  }

  int bin(Primitive const& primitive, int axis) const {
    float const offset = (primitive.box.centre() - low_)[axis];
    return static_cast<int>(clamp(offset * scale_[axis], 0.0F, Bins - 1.0F));
  }

  Split best_split(std::span<Primitive const> primitives) const {
    std::array<std::array<Bin, Bins>, 3> bins;
    for (std::size_t i = 0; i < primitives.size(); i += stride_for(primitives.size())) {
      for (int axis = 0; axis < 3; ++axis) bins[axis][bin(primitives[i], axis)].add({primitives[i].box, 1});
    }
    Split best;
    for (int axis = 0; axis < 3; ++axis) {
      std::array<float, Bins> cost_above{};
      Bin above;
      for (int i = Bins - 1; i > 0; --i) {
        above.add(bins[axis][i]);
        cost_above[i] = above.count > 0 ? above.cost() : infinity;
      }
      Bin below;
      for (int i = 1; i < Bins; ++i) {
        below.add(bins[axis][i - 1]);
        float const cost = below.count > 0 ? below.cost() + cost_above[i] : infinity;
        if (cost < best.cost) best = {cost, axis, i};
      }
    }
    return best;
  }

  /// Reorders the primitives and returns how many lie below the best split; 0 if none separates them.
  std::size_t divide(std::span<Primitive> primitives) const {
    Split const split = best_split(primitives);
    if (split.cost == infinity) return 0;
    auto const is_below = [&](Primitive const& primitive) { return bin(primitive, split.axis) < split.bin; };
    return std::partition(primitives.begin(), primitives.end(), is_below) - primitives.begin();
  }

 private:
  Vec3f low_;
  std::array<float, 3> scale_{};
};

/// Reorders the primitives and returns how many go to the first child.
std::size_t divide(std::span<Primitive> primitives, int depth) {
  std::size_t const count = primitives.size();
  if (count == 2) return 1;
  Boxf centres;
  for (std::size_t i = 0; i < count; i += stride_for(count)) centres.grow(primitives[i].box.centre());
  if (depth + static_cast<int>(std::bit_width(count)) < SahTree::max_height) {
    std::size_t const below =
        count <= 8 ? Binning<8>(centres).divide(primitives) : Binning<32>(centres).divide(primitives);
    if (below > 0) return below;
  }
  Vec3f const size = centres.size();
  int const axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  std::ranges::nth_element(primitives, primitives.begin() + static_cast<std::ptrdiff_t>(count / 2), {},
                           [&](Primitive const& primitive) { return primitive.box.centre()[axis]; });
  return count / 2;
}

/// Fills the node `index`. Its descendants take the places from `free` on, two fewer than twice its
/// primitives.
void build(SahTree& tree, std::uint32_t index, std::uint32_t free, std::span<Primitive> primitives,
           int depth) {
  auto const first = static_cast<std::uint32_t>(primitives.data() - tree.primitives.data());
  auto const count = static_cast<std::uint32_t>(primitives.size());
  if (count == 1) {
    tree.nodes[index] = {primitives[0].box, first, 1, 0, 0};
    return;
  }
  auto const below = static_cast<std::uint32_t>(divide(primitives, depth));
  auto const build_first = [&] { build(tree, free, free + 2, primitives.first(below), depth + 1); };
  auto const build_second = [&] {
    build(tree, free + 1, free + 2 * below, primitives.subspan(below), depth + 1);
  };
  if (count >= smallest_task) {
#pragma omp taskgroup
    {
#pragma omp task
      build_first();
      build_second();
    }
  } else {
    build_first();
    build_second();
  }
  Boxf box = tree.nodes[free].box;
  box.grow(tree.nodes[free + 1].box);
  tree.nodes[index] = {box, first, count, free,
                       1 + std::max(tree.nodes[free].height, tree.nodes[free + 1].height)};
}

}  // namespace

SahTree::SahTree(LargeVector<Primitive> unordered)
    : primitives(std::move(unordered)), nodes(2 * primitives.size() - 1) {
  if (primitives.size() < smallest_task) {
    build(*this, 0, 1, primitives, 0);
    return;
  }
#pragma omp parallel
#pragma omp single
  build(*this, 0, 1, primitives, 0);
}

}  // namespace kodet::bvh
