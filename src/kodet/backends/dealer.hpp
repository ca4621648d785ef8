#pragma once

#include <atomic>

#include <kodet/core/math.hpp>

namespace kodet {

/// Deals runs of items to a CPU's threads. A thread starts on a stretch of its own, which stays in its cache
/// between launches, and then helps the others. Kokkos's dynamic schedule spins, which ruins a busy machine.
class Dealer {
 public:
  struct Run {
    std::int64_t first = 0, end = 0;

    bool empty() const { return first >= end; }
  };

  /// One thread's part in the deal.
  class Hand {
   public:
    Hand(Dealer& dealer, int thread) : dealer_(dealer), thread_(thread) {}

    int thread() const { return thread_; }

    /// An empty run if none is left.
    Run take() {
      for (; turn_ < dealer_.used_; ++turn_) {
        Stretch& stretch = dealer_.stretches_[(thread_ + turn_) % dealer_.used_];
        // Looking first lets all threads share the line of a stretch that is done.
        if (stretch.next.load(std::memory_order_relaxed) >= stretch.end) continue;
        std::int64_t const first = stretch.next.fetch_add(dealer_.run_, std::memory_order_relaxed);
        if (first < stretch.end) return {first, kodet::min(first + dealer_.run_, stretch.end)};
      }
      return {};
    }

    /// Calls visit(i) for each item that it can take.
    template <class Visit>
    void for_each(Visit const& visit) {
      for (Run run = take(); !run.empty(); run = take()) {
        for (std::int64_t i = run.first; i < run.end; ++i) visit(i);
      }
    }

   private:
    Dealer& dealer_;
    int thread_, turn_ = 0;
  };

  /// A thread gets 32 runs or more; fewer, but 4 at least, where they would be shorter than `useful_run`.
  Dealer(std::int64_t count, int threads, std::int64_t useful_run = 1)
      : used_(kodet::min(threads, max_stretches)),
        run_(clamp<std::int64_t>(count / threads / 32,
                                 clamp<std::int64_t>(count / threads / 4, 1, useful_run), 32 * useful_run)) {
    for (int i = 0; i < used_; ++i) {
      stretches_[i].next.store(count * i / used_, std::memory_order_relaxed);
      stretches_[i].end = count * (i + 1) / used_;
    }
  }

 private:
  static constexpr int max_stretches = 64;

  struct alignas(128) Stretch {
    std::atomic<std::int64_t> next;
    std::int64_t end = 0;
  };

  int used_;
  std::int64_t run_;
  Stretch stretches_[max_stretches];
};

}  // namespace kodet
