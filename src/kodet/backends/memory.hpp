#pragma once

#include <kodet/core/math.hpp>

namespace kodet {

/// Loads a record that no running kernel writes; on a GPU, 16 bytes at a time through the read-only cache.
template <class Record>
KODET_FUNCTION Record read_only(Record const& record) {
  static_assert(alignof(Record) >= 16);
#ifdef __CUDA_ARCH__
  uint4 words[sizeof(Record) / 16];
#pragma unroll
  for (unsigned i = 0; i < sizeof(Record) / 16; ++i)
    words[i] = __ldg(reinterpret_cast<uint4 const*>(&record) + i);
  Record copy;
  memcpy(static_cast<void*>(&copy), words, sizeof copy);
  return copy;
#else
  return record;
#endif
}

}  // namespace kodet
