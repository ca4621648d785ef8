#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>

namespace kodet {

/// Calls work(first, end) for each `block` of the numbers below `count`, on all the host's threads if there
/// are several blocks. It throws what a single thread would have.
template <class Work>
void for_each_block(std::size_t count, std::size_t block, Work const& work) {
  if (count == 0) return;
  if (count <= block) return work(std::size_t{0}, count);
  std::exception_ptr failure;
  std::atomic<std::size_t> first_failed = count;
#pragma omp parallel for schedule(dynamic)
  for (std::size_t first = 0; first < count; first += block) {
    try {
      if (first < first_failed) work(first, std::min(first + block, count));
    } catch (...) {
#pragma omp critical(kodet_failed_block)
      if (first < first_failed) {
        first_failed = first;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

/// The same with work(i) for each number.
template <class Work>
void for_each_in_blocks(std::size_t count, std::size_t block, Work const& work) {
  for_each_block(count, block, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) work(i);
  });
}

}  // namespace kodet
