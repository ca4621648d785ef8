#pragma once

#include <atomic>
#include <cstddef>

#include <kodet/backends/crew.hpp>
#include <kodet/backends/kokkos.hpp>

namespace kodet::crew {

inline int knob(char const* name, int fallback) {  // TEMPORARY
  char const* value = std::getenv(name);
  return value ? std::atoi(value) : fallback;
}

inline constexpr int crews_per_block = 4;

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

/// Calls body(index, on-chip memory) from one crew for each index. `blocks` is the occupancy to compile for.
template <int blocks, class Exec, class Body>
void launch(Exec const& exec, char const* label, int count, int on_chip_bytes, int chunk, Body const& body) {
  if (count == 0) return;
  if constexpr (is_gpu<Exec>) {
    Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<32 * crews_per_block, blocks>> policy(
        exec, divide_up(count, crews_per_block), crews_per_block, 32);
    policy.set_scratch_size(0, Kokkos::PerTeam(crews_per_block * on_chip_bytes));
    Kokkos::parallel_for(
        label, Kokkos::Experimental::require(policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
        OnWarps<Body>{body, count, on_chip_bytes});
  } else {
    // Kokkos's own dynamic schedule spins at a barrier, which is ruinous on a busy machine.
    std::atomic<int> next = 0;
    Kokkos::parallel_for(label, Range<Exec>(exec, 0, exec.concurrency()), [&](std::int64_t) {
      for (int first = 0; (first = next.fetch_add(chunk)) < count;) {
        for (int index = first; index < kodet::min(first + chunk, count); ++index) body(index, nullptr);
      }
    });
    exec.fence();
  }
}

template <class Task>
struct WithoutMemory {
  Task task;
  KODET_FUNCTION void operator()(int index, std::byte*) const { task(index); }
};

}  // namespace detail

/// Enqueues task(0) to task(count - 1), each on one crew.
template <class Exec, class Task>
void for_each_task(Exec const& exec, char const* label, int count, Task const& task) {
  detail::launch<8>(exec, label, count, 0, 128, detail::WithoutMemory<Task>{task});
}

}  // namespace kodet::crew
