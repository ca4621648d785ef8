#pragma once

#include <kodet/backends/dealer.hpp>
#include <kodet/backends/kokkos.hpp>

namespace kodet {

/// How a CPU's threads share out a launch.
struct Deal {
  std::int64_t count;
  std::int64_t useful_run = 1;  ///< Of items that are better taken together.
  int most_threads = std::numeric_limits<int>::max();
};

/// Runs work(hand) on each of a CPU's threads, which take the items through it, and waits.
template <class Exec, class Work>
void on_each_thread(char const* label, Exec const& exec, Deal const& deal, Work const& work) {
  int const threads = kodet::min<std::int64_t>(kodet::min(exec.concurrency(), deal.most_threads), deal.count);
  if (threads == 0) return;
  Dealer dealer(deal.count, threads, deal.useful_run);
  Kokkos::parallel_for(label, Range<Exec>(exec, 0, threads), [&](std::int64_t thread) {
    Dealer::Hand hand(dealer, static_cast<int>(thread));
    work(hand);
  });
  exec.fence();
}

}  // namespace kodet
