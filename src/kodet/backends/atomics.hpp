#pragma once

#include <kodet/core/function.hpp>

namespace kodet {

/// A recent value of a word that other threads change atomically. Kokkos 3.4 has no atomic_load.
template <class Word>
KODET_FUNCTION Word recent(Word const* word) {
#ifdef __CUDA_ARCH__
  return *static_cast<Word const volatile*>(word);
#else
  return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
}

}  // namespace kodet
