#pragma once

#include <memory>

#include <sys/mman.h>

namespace kodet::tomo {

/// Uninitialised memory for a chunk. Where there are huge pages it asks for them, since the first touch of
/// so many small ones takes longer than the chunk's reconstruction on a GPU.
template <class T>
std::unique_ptr<T[]> make_buffer(std::size_t count) {
  auto buffer = std::make_unique_for_overwrite<T[]>(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = 2 << 20;
  void* start = buffer.get();
  std::size_t bytes = count * sizeof(T);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
  return buffer;
}

}  // namespace kodet::tomo
