#pragma once

#include <kodet/backends/instructions.hpp>
#include <kodet/backends/loop_hints.hpp>
#include <kodet/backends/stack.hpp>

namespace kodet::tomo::detail {

/// A CPU thread takes a strip of columns. On a GPU a team does, and each of its warps some of the rows, since
/// one thread to a column would have too few loads under way.
template <int Power, class Sample, class Sum>
struct ColumnSums {
  static constexpr int widest = 1024, warp = 32, threads = 512;

  Pixels<Sample const> stack;
  int width;
  double factor;
  Sum* sums;

  KODET_FUNCTION int strips() const { return divide_up(stack.columns, width); }

  /// Adds every `step`th row of `count` columns, from `row`.
  KODET_FUNCTION void add_rows(int image, int first, int count, int row, int step, double* totals) const {
    KODET_GPU_UNROLL(8)
    for (; row < stack.rows; row += step) {
      Sample const* const values = &stack(image, row, first);
      for (int i = 0; i < count; i += 64 / sizeof(Sample))
        prefetch(values + i, std::int64_t{2} * stack.columns);
      for (int i = 0; i < count; ++i) totals[i] += Power == 1 ? values[i] : square<double>(values[i]);
    }
  }

  KODET_FUNCTION void store(int image, int column, double total) const {
    sums[std::int64_t{image} * stack.columns + column] = factor * total;
  }

  void on_one_thread(int task) const {
    int const image = task / strips(), first = task % strips() * width;
    int const count = kodet::min(width, stack.columns - first);
    double totals[widest] = {};
    add_rows(image, first, count, 0, 1, totals);
    for (int i = 0; i < count; ++i) store(image, first + i, totals[i]);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    int const image = team.league_rank() / strips(), rank = team.team_rank();
    int const column = team.league_rank() % strips() * warp + rank % warp;
    double total = 0;
    if (column < stack.columns) add_rows(image, column, 1, rank / warp, threads / warp, &total);
    auto* const totals = static_cast<double*>(team.team_scratch(0).get_shmem(threads * sizeof(double)));
    totals[rank] = total;
    team.team_barrier();
    if (rank >= warp || column >= stack.columns) return;
    for (int other = rank + warp; other < threads; other += warp) total += totals[other];
    store(image, column, total);
  }
};

/// Enqueues `factor` times the sum down each column of the values (`Power` 1) or their squares (2), in double
/// precision and a fixed order. `sums` is (image, column).
template <int Power, class Exec, class Sample, class Sum>
void sum_columns(Exec const& exec, char const* label, Pixels<Sample const> const& stack, double factor,
                 Sum* sums) {
  using Kernel = ColumnSums<Power, Sample, Sum>;
  Kernel kernel = {stack, Kernel::warp, factor, sums};
  if constexpr (is_gpu<Exec>) {
    Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<Kernel::threads>> policy(
        exec, stack.images * kernel.strips(), Kernel::threads);
    policy.set_scratch_size(0, Kokkos::PerTeam(Kernel::threads * sizeof(double)));
    Kokkos::parallel_for(label, policy, kernel);
  } else {
    // Narrow strips, if wide ones would leave threads idle.
    std::int64_t const columns = std::int64_t{stack.images} * stack.columns;
    kernel.width = static_cast<int>(clamp<std::int64_t>(
        divide_up<std::int64_t>(columns, 32 * exec.concurrency()) * 32, 32, Kernel::widest));
    crew::for_each_task(exec, label, stack.images * kernel.strips(),
                        [&](int task) { kernel.on_one_thread(task); });
  }
}

}  // namespace kodet::tomo::detail
