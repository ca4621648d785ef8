#pragma once

#include <kodet/core/math.hpp>

/// Single instructions that compilers do not find by themselves.
namespace kodet {

/// Starts a CPU loading what lies `ahead` elements on, which need not exist. A GPU has other threads to run.
template <class T>
KODET_FUNCTION void prefetch([[maybe_unused]] T const* from, [[maybe_unused]] std::int64_t ahead) {
#ifndef __CUDA_ARCH__
  std::uintptr_t const address = reinterpret_cast<std::uintptr_t>(from) + ahead * sizeof(T);
  __builtin_prefetch(reinterpret_cast<void const*>(address), 0, 2);  // NOLINT(performance-no-int-to-ptr)
#endif
}

// With a NaN, these two differ between the back ends.
KODET_FUNCTION float quick_min(float a, float b) {
#ifdef __CUDA_ARCH__
  return fminf(a, b);
#else
  return kodet::min(a, b);
#endif
}

KODET_FUNCTION float quick_max(float a, float b) {
#ifdef __CUDA_ARCH__
  return fmaxf(a, b);
#else
  return kodet::max(a, b);
#endif
}

}  // namespace kodet
