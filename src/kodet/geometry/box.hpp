#pragma once

#include <kodet/core/vec3.hpp>

namespace kodet {

/// An axis-aligned box; empty until it has grown.
template <class T>
struct Box {
  Vec3<T> low{infinity, infinity, infinity};
  Vec3<T> high{-infinity, -infinity, -infinity};

  KODET_FUNCTION void grow(Box const& other) {
    low = {kodet::min(low.x, other.low.x), kodet::min(low.y, other.low.y), kodet::min(low.z, other.low.z)};
    high = {kodet::max(high.x, other.high.x), kodet::max(high.y, other.high.y),
            kodet::max(high.z, other.high.z)};
  }
  KODET_FUNCTION void grow(Vec3<T> point) { grow(Box{point, point}); }

  KODET_FUNCTION Box within(Box const& other) const {
    return {{kodet::max(low.x, other.low.x), kodet::max(low.y, other.low.y), kodet::max(low.z, other.low.z)},
            {kodet::min(high.x, other.high.x), kodet::min(high.y, other.high.y),
             kodet::min(high.z, other.high.z)}};
  }
  KODET_FUNCTION bool empty() const { return low.x > high.x || low.y > high.y || low.z > high.z; }

  KODET_FUNCTION Box padded(T margin) const {
    return {low - Vec3<T>{margin, margin, margin}, high + Vec3<T>{margin, margin, margin}};
  }
  KODET_FUNCTION Vec3<T> size() const { return high - low; }
  KODET_FUNCTION Vec3<T> centre() const { return T(0.5) * (low + high); }
  /// The largest coordinate of any corner, without its sign.
  KODET_FUNCTION T reach() const { return kodet::max(largest_magnitude(low), largest_magnitude(high)); }
  KODET_FUNCTION T half_area() const {
    return size().x * size().y + size().y * size().z + size().z * size().x;
  }

  KODET_FUNCTION T distance_to(Vec3<T> point) const {
    Box around = *this;
    around.grow(point);
    return length(around.size() - size());
  }

  /// How far a ray goes before it has the box behind it; 0 if it never meets the box.
  KODET_FUNCTION T exit_distance(Vec3<T> origin, Vec3<T> direction) const {
    T entry = 0;
    T exit = infinity;
    for (int axis = 0; axis < 3; ++axis) {
      if (direction[axis] == 0) {
        if (origin[axis] < low[axis] || origin[axis] > high[axis]) return 0;
        continue;
      }
      T const a = (low[axis] - origin[axis]) / direction[axis];
      T const b = (high[axis] - origin[axis]) / direction[axis];
      entry = kodet::max(entry, kodet::min(a, b));
      exit = kodet::min(exit, kodet::max(a, b));
    }
    return entry <= exit ? exit : 0;
  }
};

using Boxf = Box<float>;
using Boxd = Box<double>;

}  // namespace kodet
