#pragma once

#include <cstddef>

#include <kodet/backends/crew.hpp>
#include <kodet/backends/threads.hpp>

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

/// Calls body(index, on-chip memory) from one warp for each index.
template <class Exec, class Body>
void on_warps(Exec const& exec, char const* label, int count, int on_chip_bytes, Body const& body) {
  if (count == 0) return;
  Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<32 * crews_per_block, blocks_per_multiprocessor>> policy(
      exec, divide_up(count, crews_per_block), crews_per_block, 32);
  policy.set_scratch_size(0, Kokkos::PerTeam(crews_per_block * on_chip_bytes));
  Kokkos::parallel_for(
      label, Kokkos::Experimental::require(policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
      OnWarps<Body>{body, count, on_chip_bytes});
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
  if constexpr (is_gpu<Exec>) {
    detail::on_warps(exec, label, count, 0, detail::WithoutMemory<Task>{task});
  } else {
    on_each_thread(label, exec, {count}, [&](Dealer::Hand& hand) { hand.for_each(task); });
  }
}

}  // namespace kodet::crew
