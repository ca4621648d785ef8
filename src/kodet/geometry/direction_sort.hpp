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

/// Sorts by direction, on the device. Reusing one sorter reuses its memory.
template <class Exec>
class DirectionSorter {
 public:
  /// Enqueues a stable sort by direction_code(), and returns the directions' indices from first to last.
  /// They are valid until the next call.
  Array<std::uint32_t const, Exec> order(Exec const& exec, Array<Vec3f const, Exec> const& directions);

 private:
  PairSorter<Exec, std::uint32_t> sorter_;
};

/// The key by which a batch of rays is sorted before tracing: the direction, seen from the scene's centre,
/// in which a ray leaves the scene. Rays that share it tend to end on the same part of a detector's wall.
class ExitCode {
 public:
  template <class Exec>
  ExitCode(Geometry<Exec> const& geometry, std::size_t rays)
      : centre_(geometry.bounds().centre()),
        radius_(static_cast<float>(largest_magnitude(geometry.bounds().size()) / 2)) {
    constexpr std::size_t smallest_batch = 1 << 18;

    if (rays >= smallest_batch && !geometry.stays_in_cache())
      bits_ = rays < (1 << 21) ? 16 : direction_code_bits;
  }

  /// The key's width; 0 where sorting would not pay.
  KODET_FUNCTION int bits() const { return bits_; }

  KODET_FUNCTION std::uint32_t operator()(Vec3d origin, Vec3f direction) const {
    Vec3f const from(origin - centre_);
    Vec3f const unit = normalized(direction);
    float const along = dot(from, unit);
    float const chord = std::sqrt(kodet::max(square(radius_) - dot(from, from) + square(along), 0.0F));
    return direction_code(from + (chord - along) * unit) >> (direction_code_bits - bits_);
  }

 private:
  Vec3d centre_;
  float radius_;
  int bits_ = 0;
};

}  // namespace kodet
