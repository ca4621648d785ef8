#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include <kodet/core/function.hpp>

// Kernels call the <cmath> functions as std::sqrt and so on, which nvcc provides on the device too.
namespace kodet {

inline constexpr double pi = 3.14159265358979323846;
inline constexpr float pi_f = static_cast<float>(pi);
inline constexpr float infinity = __builtin_huge_valf();

template <class T>
KODET_FUNCTION constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
KODET_FUNCTION constexpr T max(T a, T b) {
  return a < b ? b : a;
}

template <class T>
KODET_FUNCTION constexpr T clamp(T value, T low, T high) {
  return kodet::min(kodet::max(value, low), high);
}

template <class T>
KODET_FUNCTION constexpr T square(T value) {
  return value * value;
}

template <class T>
KODET_FUNCTION constexpr T divide_up(T count, T group) {
  return (count + group - 1) / group;
}

template <class T>
KODET_FUNCTION T inverse_sqrt(T value) {
#ifdef __CUDA_ARCH__
  return rsqrt(value);
#else
  return 1 / std::sqrt(value);
#endif
}

struct CosSin {
  float cos, sin;
};

/// The point of the unit circle after `turns` full turns.
KODET_FUNCTION CosSin on_circle(float turns) {
#ifdef __CUDA_ARCH__
  CosSin point;
  sincospif(2 * turns, &point.sin, &point.cos);
  return point;
#else
  return {std::cos(2 * pi_f * turns), std::sin(2 * pi_f * turns)};
#endif
}

template <class To, class From>
KODET_FUNCTION To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

}  // namespace kodet
