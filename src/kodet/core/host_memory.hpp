#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace kodet {

/// The machine's memory, or the container's if that is less.
std::size_t host_memory_bytes();

/// For a new block. If it is large, the first touch of its small pages would take longer than a GPU's work.
void ask_for_huge_pages(void* memory, std::size_t bytes);

template <class T>
struct LargeAllocator {
  using value_type = T;

  LargeAllocator() = default;
  template <class Other>
  LargeAllocator(LargeAllocator<Other> const&) {}
  bool operator==(LargeAllocator const&) const = default;

  T* allocate(std::size_t count) {
    T* const memory = std::allocator<T>().allocate(count);
    ask_for_huge_pages(memory, count * sizeof(T));
    return memory;
  }
  void deallocate(T* memory, std::size_t count) { std::allocator<T>().deallocate(memory, count); }

  void construct(T*) { static_assert(std::is_trivially_copyable_v<T>); }
};

/// A vector for results of many megabytes. Elements that are given no value, as by resize(n), start
/// uninitialised, so that all threads can be the first to touch them.
template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace kodet
