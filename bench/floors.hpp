#pragma once

#include <chrono>

#include <kodet/core/math.hpp>

#include "support.hpp"

// A floor is a time that a case cannot much improve on, measured in the same run. The counter `gap` is the
// case's time over its floor.
namespace kodet::bench {

inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// The least time of `work` and the wait for it, in seconds, after a warm-up.
template <class Exec, class Work>
double best_seconds(Exec const& exec, Work const& work, int trials = 3) {
  double best = infinity;
  for (int trial = -1; trial < trials; ++trial) {
    double const start = now();
    work();
    exec.fence();
    if (trial >= 0) best = min(best, now() - start);
  }
  return best;
}

struct EmptyKernel {
  KOKKOS_FUNCTION void operator()(std::int64_t) const {}
};

/// The launch of an empty kernel, and the wait for it.
template <class Exec>
double launch_seconds(Exec const& exec) {
  static double const seconds =
      best_seconds(exec, [&] { Kokkos::parallel_for(Range<Exec>(exec, 0, 1024), EmptyKernel{}); }, 100);
  return seconds;
}

/// A kernel that reads and writes so many bytes in all, at the rate of a large copy.
template <class Exec>
double pass_seconds(Exec const& exec, double bytes) {
  static double const per_byte = [&] {
    std::size_t const count = sized(1 << 26, 1 << 10);
    Array<float, Exec> const from("from", count), to("to", count);
    return best_seconds(exec, [&] { Kokkos::deep_copy(exec, to, from); }) / bytes_in(from, to);
  }();
  return max(launch_seconds(exec), bytes * per_byte);
}

/// Times `work`, which has been warmed up, and the wait for it.
template <class Exec, class Work>
void measure_against(double floor, benchmark::State& state, Exec const& exec, std::size_t items,
                     Work const& work) {
  double const start = now();
  for ([[maybe_unused]] auto const iteration : state) {
    work();
    exec.fence();
  }
  state.counters["gap"] = (now() - start) / static_cast<double>(state.iterations()) / floor;
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(items));
}

/// Registers run(state, exec), on the default instance of the back end.
template <class Run>
void add_on(Backend backend, std::string const& name, Run const& run) {
  add(backend, name,
      [=](benchmark::State& state) { with_backend(backend, [&](auto const& exec) { run(state, exec); }); });
}

}  // namespace kodet::bench
