#pragma once

#include <kodet/backends/threads.hpp>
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
struct RefilledLanes {
  Worker worker;
  std::uint32_t count;
  std::uint32_t lanes;   ///< That each warp uses.
  std::uint32_t dealt;   ///< The items that the warps start with.
  std::uint32_t* taken;  ///< Counts the further items; it is needed only if there are any.

  KOKKOS_FUNCTION void operator()([[maybe_unused]] std::int64_t thread) const {
#ifdef __CUDA_ARCH__
    constexpr unsigned warp = 0xFFFFFFFF;
    constexpr int refill_at = 6;  // idle lanes
    unsigned const lane = thread % 32;
    typename Worker::State state;
    bool busy = false;
    bool drained = dealt >= count;
    std::uint32_t item = lane < lanes ? static_cast<std::uint32_t>(thread / 32) * lanes + lane : count;
    while (true) {
      if (item < count) busy = worker.begin(item, state);
      item = count;
      unsigned const idle = __ballot_sync(warp, !busy);
      if (!drained && __popc(idle) >= refill_at) {
        std::uint32_t const first =
            dealt + __shfl_sync(warp, lane == 0 ? atomicAdd(taken, __popc(idle)) : 0, 0);
        if (!busy) item = first + __popc(idle & ((1U << lane) - 1));
        drained = first + __popc(idle) >= count;
        continue;
      }

      if (idle == warp) return;
      if (busy) busy = worker.advance(state);
    }
#endif
  }
};

}  // namespace detail

/// A CPU's thread takes so many rays or photons together, if there are enough.
inline constexpr std::int64_t useful_run = 64;

/// Runs functor(i) for i below `count`, with registers for `Blocks` blocks on each multiprocessor.
template <int Blocks, class Exec, class Functor>
void for_each_uneven(char const* label, Exec const& exec, std::int64_t count, Functor const& functor) {
  if constexpr (is_gpu<Exec>) {
    detail::launch_bounded<Blocks>(label, exec, count, functor);
  } else {
    on_each_thread(label, exec, {count, useful_run}, [&](Dealer::Hand& hand) { hand.for_each(functor); });
  }
}

/// Runs items that take an unknown number of steps on a GPU: worker.begin(i, state), then
/// worker.advance(state), for as long as they return true. A lane that finishes takes the next item while the
/// others go on.
template <class Exec>
class StepLauncher {
 public:
  /// `prefer_registers` runs half as many threads, with twice the registers each.
  template <class Worker>
  void run(char const* label, Exec const& exec, std::uint32_t count, bool prefer_registers,
           Worker const& worker) {
    // Few items take as long as the slowest of them, which goes faster with more registers.
    constexpr std::uint32_t few_per_multiprocessor = 12'000;
    if (prefer_registers || count < few_per_multiprocessor * multiprocessors(exec)) {
      launch<4>(label, exec, count, worker);
    } else {
      launch<8>(label, exec, count, worker);
    }
  }

 private:
  static std::uint32_t multiprocessors(Exec const& exec) {
    return exec.cuda_device_prop().multiProcessorCount;
  }

  template <int Blocks, class Worker>
  void launch(char const* label, Exec const& exec, std::uint32_t count, Worker const& worker) {
    std::uint32_t const resident = multiprocessors(exec) * Blocks * detail::block_threads / 32;
    // Few items are spread thinly: a warp is as slow as its lanes' paths put together.
    std::uint32_t const lanes = clamp(divide_up(count, resident), 1U, 32U);
    std::uint32_t const warps = kodet::min(resident, divide_up(count, lanes));
    if (warps * lanes < count)
      Kokkos::deep_copy(exec, reserve<std::uint32_t>(exec, taken_, "kodet::items_taken", 1), 0);
    detail::launch_bounded<Blocks>(
        label, exec, 32 * warps,
        detail::RefilledLanes<Worker>{worker, count, lanes, warps * lanes, taken_.data()});
  }

  Array<std::uint32_t, Exec> taken_;
};

}  // namespace kodet
