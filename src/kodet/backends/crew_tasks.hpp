#pragma once

#include <cstddef>

#include <kodet/backends/crew.hpp>
#include <kodet/backends/kokkos.hpp>

namespace kodet::crew {

inline constexpr int crews_per_block = 4;

/// The occupancy that kernels are compiled for: 64 registers a thread.
inline constexpr int blocks_per_multiprocessor = 8;

/// A range whose kernel takes its arguments directly, which lets streams overlap.
template <class Exec>
auto light_range(Exec const& exec, std::int64_t count) {
  return Kokkos::Experimental::require(Range<Exec>(exec, 0, count),
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

namespace detail {

template <class Body>
struct OnWarps {
  Body body;
  int count;
  int on_chip_bytes;

  template <class Team>
  KODET_FUNCTION void operator()(Team const& team) const {
    int const index = team.league_rank() * crews_per_block + team.team_rank();
    auto* const block = static_cast<std::byte*>(team.team_shmem().get_shmem(crews_per_block * on_chip_bytes));
    if (index < count) body(index, block + team.team_rank() * on_chip_bytes);
  }
};

/// Calls body(index, on-chip memory) from one crew for each index.
template <class Exec, class Body>
void launch(Exec const& exec, char const* label, int count, int on_chip_bytes, Body const& body) {
  if (count == 0) return;
  if constexpr (is_gpu<Exec>) {
    Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<32 * crews_per_block, blocks_per_multiprocessor>> policy(
        exec, divide_up(count, crews_per_block), crews_per_block, 32);
    policy.set_scratch_size(0, Kokkos::PerTeam(crews_per_block * on_chip_bytes));
    Kokkos::parallel_for(
        label, Kokkos::Experimental::require(policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
        OnWarps<Body>{body, count, on_chip_bytes});
  } else {
    Kokkos::parallel_for(label, Range<Exec>(exec, 0, count),
                         [&](std::int64_t index) { body(static_cast<int>(index), nullptr); });
    exec.fence();
  }
}

/// Deals tasks to crews. A CPU thread starts on a stretch of its own, which stays in its cache between
/// launches, and then helps the others. Kokkos's dynamic schedule spins, which ruins a busy machine.
class Dealer {
 public:
  /// Calls visit(task) for this crew's share of the tasks. A dealer must start as zeros.
  template <class Visit>
  KODET_FUNCTION void deal(int crew, int crews, int tasks, Visit const& visit) {
    int const run = size == 1 ? clamp(tasks / crews / 32, 1, 32) : 1;
    int const stretches = size == 1 ? kodet::min(crews, +max_stretches) : 1;
    for (int turn = 0; turn < stretches; ++turn) {
      std::int64_t const stretch = (crew + turn) % stretches;
      auto const begin = static_cast<int>(tasks * stretch / stretches),
                 end = static_cast<int>(tasks * (stretch + 1) / stretches);
      while (true) {
        int const first =
            begin + broadcast(lane() == 0 ? Kokkos::atomic_fetch_add(dealt_[stretch], run) : 0, 0);
        if (first >= end) break;
        for (int task = first; task < kodet::min(first + run, end); ++task) visit(task);
      }
    }
  }

 private:
  static constexpr int max_stretches = 64;

  int dealt_[max_stretches][32] = {};  // One counter in each row, to keep their cache lines apart.
};

template <class Task>
struct WithoutMemory {
  Task task;
  KODET_FUNCTION void operator()(int index, std::byte*) const { task(index); }
};

}  // namespace detail

/// Enqueues task(0) to task(count - 1), each on one crew.
template <class Exec, class Task>
void for_each_task(Exec const& exec, char const* label, int count, Task const& task) {
  if constexpr (is_gpu<Exec>) {
    detail::launch(exec, label, count, 0, detail::WithoutMemory<Task>{task});
  } else {
    detail::Dealer dealer;
    int const crews = kodet::min(exec.concurrency(), count);
    detail::launch(exec, label, crews, 0,
                   [&](int crew, std::byte*) { dealer.deal(crew, crews, count, task); });
  }
}

}  // namespace kodet::crew
