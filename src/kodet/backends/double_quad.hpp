#pragma once

#ifndef __AVX__
// No such vector is passed between files, so it is no matter that their calling convention depends on AVX.
#pragma GCC diagnostic ignored "-Wpsabi"
#endif

#include <cstddef>

#include <kodet/core/vec3.hpp>

#ifdef __AVX__
#include <immintrin.h>
#endif

/// Four doubles in a CPU's vector registers, for host code.
namespace kodet {

using DoubleQuad = double __attribute__((vector_size(32)));

struct QuadColumns {
  Vec3<DoubleQuad> vector;
  DoubleQuad next;
};

/// From each of four records, the Vec3<T> at `offset` and the T that follows it.
template <class T, class Record>
KODET_FUNCTION QuadColumns columns_of(Record const* const* records, std::size_t offset) {
  auto const at = [&](int lane) {
    return reinterpret_cast<T const*>(reinterpret_cast<char const*>(records[lane]) + offset);
  };
#ifdef __AVX__
  auto const row = [&](int lane) {
    if constexpr (sizeof(T) == sizeof(float)) {
      return _mm256_cvtps_pd(_mm_loadu_ps(at(lane)));
    } else {
      return _mm256_loadu_pd(at(lane));
    }
  };
  DoubleQuad const a = row(0), b = row(1), c = row(2), d = row(3);
  DoubleQuad const ab_even = _mm256_unpacklo_pd(a, b), ab_odd = _mm256_unpackhi_pd(a, b);
  DoubleQuad const cd_even = _mm256_unpacklo_pd(c, d), cd_odd = _mm256_unpackhi_pd(c, d);
  return {{_mm256_permute2f128_pd(ab_even, cd_even, 0x20), _mm256_permute2f128_pd(ab_odd, cd_odd, 0x20),
           _mm256_permute2f128_pd(ab_even, cd_even, 0x31)},
          _mm256_permute2f128_pd(ab_odd, cd_odd, 0x31)};
#else
  auto const column = [&](int i) { return DoubleQuad{at(0)[i], at(1)[i], at(2)[i], at(3)[i]}; };
  return {{column(0), column(1), column(2)}, column(3)};
#endif
}

}  // namespace kodet
