#pragma once

#include <atomic>

#include <kodet/core/math.hpp>

namespace kodet {

/// Hands out runs of items to a CPU's threads. Kokkos's own dynamic schedule spins while it waits, which is
/// ruinous on a busy machine.
class Chunks {
 public:
  struct Run {
    std::int64_t first = 0, end = 0;

    bool empty() const { return first >= end; }
  };

  /// A thread gets some 64 runs; fewer, but 4 at least, where that would make them shorter than 64 items.
  Chunks(std::int64_t count, std::int64_t threads)
      : count_(count),
        size_(clamp<std::int64_t>(count / (64 * threads), clamp<std::int64_t>(count / (4 * threads), 16, 64),
                                  1024)) {}

  /// An empty run if none is left.
  Run take() {
    std::int64_t const first = next_.fetch_add(size_);
    return {first, kodet::min(first + size_, count_)};
  }

 private:
  std::int64_t count_, size_;
  std::atomic<std::int64_t> next_ = 0;
};

}  // namespace kodet
