#pragma once

#include <cstring>

/// Eight floats in a CPU's vector registers, for host code.
namespace kodet {

#ifndef __AVX__
// No such vector is passed between files, so it is no matter that their calling convention depends on AVX.
#pragma GCC diagnostic ignored "-Wpsabi"
#endif

using FloatOctet = float __attribute__((vector_size(32)));

inline FloatOctet load_octet(float const* from) {
  FloatOctet octet;
  std::memcpy(&octet, from, sizeof octet);
  return octet;
}

inline void store_octet(FloatOctet const& octet, float* to) { std::memcpy(to, &octet, sizeof octet); }

/// The entries of `table` at the whole parts of `places`, which lie above -1 and below 8.
inline FloatOctet look_up(FloatOctet const& table, FloatOctet const& places) {
  using Indices = int __attribute__((vector_size(32)));
  Indices const indices = __builtin_convertvector(places, Indices);
#ifdef __AVX2__
  return __builtin_ia32_permvarsf256(table, indices);
#else
  FloatOctet entries;
  for (int i = 0; i < 8; ++i) entries[i] = table[indices[i]];
  return entries;
#endif
}

}  // namespace kodet
