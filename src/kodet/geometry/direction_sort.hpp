#pragma once

#include <kodet/backends/sort.hpp>
#include <kodet/geometry/geometry.hpp>

namespace kodet {

inline constexpr int direction_code_bits = 24;

/// The Morton code of a direction's place on the octahedral map: near codes mean near directions.
KODET_FUNCTION std::uint32_t direction_code(Vec3f direction) {
  float const scale = 1 / (std::fabs(direction.x) + std::fabs(direction.y) + std::fabs(direction.z));
  float const x = direction.x * scale;
  float const y = direction.y * scale;
  float const folded[2] = {direction.z >= 0 ? x : std::copysign(1 - std::fabs(y), x),
                           direction.z >= 0 ? y : std::copysign(1 - std::fabs(x), y)};
  std::uint32_t code = 0;
  for (int axis = 0; axis < 2; ++axis) {
    constexpr float cells = 1 << direction_code_bits / 2;
    float const cell = (folded[axis] + 1) * (cells / 2);
    std::uint32_t bits = cell > 0 ? static_cast<std::uint32_t>(kodet::min(cell, cells - 1)) : 0;
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    bits = (bits | bits << 1) & 0x55555555;
    code |= bits << axis;
  }
  return code;
}

namespace detail {

template <class Code>
struct WriteCodes {
  Code code_of;
  int dropped_bits;
  std::uint32_t* codes;
  std::uint32_t* indices;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    codes[i] = code_of(i) >> dropped_bits;
    indices[i] = static_cast<std::uint32_t>(i);
  }
};

/// The direction, seen from the scene's centre, in which an item's ray leaves the scene's sphere.
/// Rays from anywhere that share it tend to end on the same part of a detector's wall.
template <class Item>
struct ExitCode {
  Item const* items;
  Vec3f centre;
  float radius;

  KOKKOS_FUNCTION std::uint32_t operator()(std::int64_t i) const {
    Vec3f const from = origin_of(items[i]) - centre;
    Vec3f const direction = normalized(items[i].direction);
    float const along = dot(from, direction);
    float const chord = std::sqrt(kodet::max(square(radius) - dot(from, from) + square(along), 0.0F));
    return direction_code(from + (chord - along) * direction);
  }
};

/// Counts the sampled items whose successor is far from them.
template <class Code>
struct CountJumps {
  Code code_of;
  std::int64_t stride;

  KOKKOS_FUNCTION void operator()(std::int64_t sample, int& jumps) const {
    if ((code_of(sample * stride) ^ code_of(sample * stride + 1)) >> (direction_code_bits - 12) != 0) ++jumps;
  }
};

}  // namespace detail

KODET_FUNCTION Vec3f origin_of(Ray const& ray) { return ray.origin; }

/// Sorts by direction, on the device. Reusing one sorter reuses its memory.
template <class Exec>
class DirectionSorter {
 public:
  /// Indices of items, first to last. They are valid until the sorter's next call.
  using Order = Array<std::uint32_t const, Exec>;

  /// Enqueues a stable sort by direction_code().
  Order order(Exec const& exec, Array<Vec3f const, Exec> const& directions);

  /// An order in which to trace `items`, which have a `direction` and an origin_of(); empty where
  /// sorting would not pay. For a large batch it waits for `exec`, to see whether it is sorted already.
  template <class Item>
  Order tracing_order(Exec const& exec, Geometry<Exec> const& geometry, Item const* items,
                      std::size_t count) {
    std::size_t smallest_batch = getenv("X_SORTMIN") ? atol(getenv("X_SORTMIN")) : 1 << 18;
    constexpr std::size_t smallest_geometry = 1 << 18;  // bytes; below it, all of the tree stays in cache
    if (count < smallest_batch || geometry.bytes() < smallest_geometry) return {};

    Boxd const& bounds = geometry.bounds();
    detail::ExitCode<Item> const code{items, Vec3f(bounds.centre()),
                                      static_cast<float>(largest_magnitude(bounds.size()) / 2)};
    constexpr int samples = 1024;
    int jumps = 0;
    Kokkos::parallel_reduce(
        "kodet::sort::sample", Range<Exec>(exec, 0, samples),
        detail::CountJumps<decltype(code)>{code, static_cast<std::int64_t>(count / samples)}, jumps);
    if (4 * jumps < samples) return {};
    return sorted(exec, count, code,
                  getenv("X_BITS")    ? atoi(getenv("X_BITS"))
                  : count < (1 << 21) ? 16
                                      : direction_code_bits);
  }

 private:
  template <class Code>
  Order sorted(Exec const& exec, std::size_t count, Code const& code, int bits) {
    auto const input = sorter_.input(exec, count);
    Kokkos::parallel_for(
        "kodet::sort::codes", Range<Exec>(exec, 0, count),
        detail::WriteCodes<Code>{code, direction_code_bits - bits, input.keys.data(), input.values.data()});
    return sorter_.sort(exec, bits).values;
  }

  PairSorter<Exec, std::uint32_t> sorter_;
};

}  // namespace kodet
