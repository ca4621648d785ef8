#pragma once

#include <kodet/backends/crew.hpp>

// Neighbouring floats that one lane works on together: a register of a CPU's vector unit, and a single
// float on a GPU. A formula that is a template on its number type serves both.
namespace kodet::crew {

#if defined(__CUDA_ARCH__)
inline constexpr int vector_width = 1;
using Floats = float;
#else
#ifdef __AVX__
inline constexpr int vector_width = 8;
#else
inline constexpr int vector_width = 4;
#endif
typedef float Floats __attribute__((vector_size(4 * vector_width)));
#endif

/// A float, or Floats, from `values` on.
template <class Real>
KODET_FUNCTION Real load(float const* values) {
  if constexpr (std::is_same_v<Real, float>) {
    return *values;
  } else {
    Real loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
  }
}

/// A bit for each element of a comparison of Floats that holds.
template <class Comparison>
KODET_FUNCTION std::uint32_t bits_of(Comparison holds) {
#if defined(__CUDA_ARCH__)
  return holds ? 1 : 0;
#elif defined(__AVX__)
  return __builtin_ia32_movmskps256(kodet::bit_cast<Floats>(holds));
#else
  std::uint32_t bits = 0;
  for (int i = 0; i < vector_width; ++i) bits |= holds[i] & (1U << i);
  return bits;
#endif
}

}  // namespace kodet::crew
