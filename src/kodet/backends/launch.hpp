#pragma once

#include <atomic>

#include <kodet/backends/kokkos.hpp>
#include <kodet/core/math.hpp>

// Launch shapes for long kernels whose items take very different times, such as rays and photons.
namespace kodet {

namespace detail {

inline constexpr int block_threads = 128;

template <int Blocks, class Exec, class Functor>
void launch_bounded(char const* label, Exec const& exec, std::int64_t count, Functor const& functor) {
  // The hint passes the functor as an argument: the constant buffer would serialise streams.
  Kokkos::parallel_for(
      label,
      Kokkos::Experimental::require(Range<Exec, Kokkos::LaunchBounds<block_threads, Blocks>>(exec, 0, count),
                                    Kokkos::Experimental::WorkItemProperty::HintLightWeight),
      functor);
}

template <class Worker>
struct WholeItems {
  Worker worker;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    typename Worker::State state;
    for (bool busy = worker.begin(static_cast<std::uint32_t>(item), state); busy;)
      busy = worker.advance(state);
  }
};

template <class Worker>
struct RefilledLanes {
  Worker worker;
  std::uint32_t* next;
  std::uint32_t count;
  std::uint32_t lanes;

  KOKKOS_FUNCTION void operator()([[maybe_unused]] std::int64_t thread) const {
#ifdef __CUDA_ARCH__
    constexpr unsigned warp = 0xFFFFFFFF;
    unsigned const lane = thread % 32;
    typename Worker::State state;
    bool busy = false;
    bool drained = false;
    while (true) {
      bool const wants = !busy && lane < lanes;
      unsigned const wanting = __ballot_sync(warp, wants);
      if (!drained && 6 * __popc(wanting) >= lanes) {
        std::uint32_t const first = __shfl_sync(warp, lane == 0 ? atomicAdd(next, __popc(wanting)) : 0, 0);
        std::uint32_t const item = first + __popc(wanting & ((1U << lane) - 1));
        drained = first + __popc(wanting) >= count;
        if (wants && item < count) busy = worker.begin(item, state);
        continue;
      }
      if (!__any_sync(warp, busy)) return;
      if (busy) busy = worker.advance(state);
    }
#endif
  }
};

}  // namespace detail

/// Runs functor(i) for i below `count`, with registers for `Blocks` blocks on each multiprocessor.
template <int Blocks, class Exec, class Functor>
void for_each_uneven(char const* label, Exec const& exec, std::int64_t count, Functor const& functor) {
  if constexpr (is_gpu<Exec>) {
    detail::launch_bounded<Blocks>(label, exec, count, functor);
  } else {
    // Kokkos's own dynamic schedule spins while it waits, which is ruinous on a busy machine.
    std::int64_t const chunk = clamp<std::int64_t>(count / (64 * exec.concurrency()), 16, 1024);
    std::atomic<std::int64_t> next = 0;
    Kokkos::parallel_for(label, Range<Exec>(exec, 0, exec.concurrency()), [&](std::int64_t) {
      for (std::int64_t first = next.fetch_add(chunk); first < count; first = next.fetch_add(chunk)) {
        for (std::int64_t i = first; i < kodet::min(first + chunk, count); ++i) functor(i);
      }
    });
  }
}

/// Runs items that take an unknown number of steps: worker.begin(i, state), then worker.advance(state),
/// for as long as they return true. On a GPU, a lane that finishes takes the next item while the others go
/// on.
template <class Exec>
class StepLauncher {
 public:
  template <int Blocks, class Worker>
  void run(char const* label, Exec const& exec, std::uint32_t count, Worker const& worker) {
    if constexpr (is_gpu<Exec>) {
      auto const next = reserve<std::uint32_t>(exec, next_, "kodet::next_item", 1);
      Kokkos::deep_copy(exec, next, 0);
      auto const resident = static_cast<std::uint32_t>(exec.cuda_device_prop().multiProcessorCount * Blocks *
                                                       detail::block_threads / 32);
      // Few items are spread thinly: a warp is as slow as its lanes' paths put together.
      std::uint32_t const lanes = clamp(divide_up(count, resident), 1U, 32U);
      std::uint32_t const warps = kodet::min(resident, divide_up(count, lanes));
      detail::launch_bounded<Blocks>(label, exec, 32 * warps,
                                     detail::RefilledLanes<Worker>{worker, next.data(), count, lanes});
    } else {
      for_each_uneven<Blocks>(label, exec, count, detail::WholeItems<Worker>{worker});
    }
  }

 private:
  Array<std::uint32_t, Exec> next_;
};

}  // namespace kodet
