#pragma once

#include <kodet/core/math.hpp>

namespace kodet {

template <class T>
struct Vec3 {
  T x{}, y{}, z{};

  Vec3() = default;
  KODET_FUNCTION constexpr Vec3(T first, T second, T third) : x(first), y(second), z(third) {}
  template <class U>
  KODET_FUNCTION constexpr explicit Vec3(Vec3<U> other)
      : x(static_cast<T>(other.x)), y(static_cast<T>(other.y)), z(static_cast<T>(other.z)) {}

  KODET_FUNCTION T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  KODET_FUNCTION friend Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  KODET_FUNCTION friend Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  KODET_FUNCTION friend Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  KODET_FUNCTION friend Vec3 operator*(T s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
  KODET_FUNCTION friend bool operator==(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
};

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

template <class T>
KODET_FUNCTION T dot(Vec3<T> a, Vec3<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
KODET_FUNCTION Vec3<T> cross(Vec3<T> a, Vec3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
KODET_FUNCTION T length(Vec3<T> a) {
  return std::sqrt(dot(a, a));
}

template <class T>
KODET_FUNCTION Vec3<T> normalized(Vec3<T> a) {
  return inverse_sqrt(dot(a, a)) * a;
}

/// normalized(), for a vector whose length is 1 but for rounding.
KODET_FUNCTION Vec3f renormalized(Vec3f a) { return (1.5F - 0.5F * dot(a, a)) * a; }

template <class T>
KODET_FUNCTION T largest_magnitude(Vec3<T> a) {
  return kodet::max(std::fabs(a.x), kodet::max(std::fabs(a.y), std::fabs(a.z)));
}

template <class T>
KODET_FUNCTION bool is_finite(Vec3<T> a) {
  return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

/// A unit vector across the unit vector `n` (Duff et al. 2017).
template <class T>
KODET_FUNCTION Vec3<T> perpendicular(Vec3<T> n) {
  T const sign = std::copysign(T(1), n.z);
  T const a = T(-1) / (sign + n.z);
  return {1 + sign * n.x * n.x * a, sign * n.x * n.y * a, -sign * n.x};
}

}  // namespace kodet
