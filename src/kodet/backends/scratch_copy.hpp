#pragma once

#include <cstring>

#include <kodet/core/function.hpp>

#ifdef __CUDACC__
#include <cuda_pipeline_primitives.h>
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define KODET_BULK_COPIES 1
#else
#define KODET_BULK_COPIES 0
#endif

/// Copies into a team's scratch memory that run in the background where the device can do that.
namespace kodet {

/// `count` floats of the team's scratch memory, aligned to 16 bytes. Level 0 on a GPU.
template <int Level, class Team>
KODET_FUNCTION float* scratch_floats(Team const& team, int count) {
  void* const memory =
      team.team_scratch(Level).get_shmem_aligned(count * sizeof(float), Level == 0 ? 16 : 64);
#ifdef __CUDA_ARCH__
  // Lets the compiler use shared-memory instructions with 32-bit addresses.
  if constexpr (Level == 0)
    return static_cast<float*>(__cvta_shared_to_generic(__cvta_generic_to_shared(memory)));
#endif
  return static_cast<float*>(memory);
}

/// The bytes to ask of a team policy for scratch_floats().
constexpr int scratch_bytes(int floats) { return floats * static_cast<int>(sizeof(float)) + 64; }

/// Copies that go in rounds of a fixed number: start each, then let the whole team wait for the round.
/// Hopper's copy engine takes a whole copy from one thread, and reports to a barrier in scratch memory.
template <class Team>
class ScratchCopier {
 public:
  /// The floats of scratch memory that the copier needs for itself.
  static constexpr int own_floats = 4;
  /// The threads that share a copy.
#ifdef __CUDA_ARCH__
  static constexpr int threads = 32;
#else
  static constexpr int threads = 1;
#endif

  /// Every thread of the team constructs it, and waits for the others.
  KODET_FUNCTION ScratchCopier(Team const& team, float* own_scratch, [[maybe_unused]] int copies_per_round)
      : team_(team), barrier_(own_scratch) {
#if KODET_BULK_COPIES
    if (team.team_rank() == 0) {
      asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address(barrier_)), "r"(copies_per_round)
                   : "memory");
      asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    }
#endif
    team.team_barrier();
  }

  /// Starts to copy `Count` floats, a multiple of 4, between addresses aligned to 16 bytes.
  /// Each of the copy's threads passes its own `rank`.
  template <int Count>
  KODET_FUNCTION void start(float* scratch, float const* from, [[maybe_unused]] int rank) const {
    static_assert(Count % 4 == 0);
#if KODET_BULK_COPIES
    if (rank != 0) return;
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address(barrier_)),
                 "n"(4 * Count)
                 : "memory");
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
            address(scratch)),
        "l"(from), "n"(4 * Count), "r"(address(barrier_))
        : "memory");
#elif defined(__CUDA_ARCH__)
    for (int i = 4 * rank; i < Count; i += 4 * threads) __pipeline_memcpy_async(scratch + i, from + i, 16);
#else
    // Unlike memcpy of a known size, this goes to the C library's tuned routine.
    std::memmove(scratch, from, Count * sizeof(float));
#endif
  }

  /// Waits for the copies of a round, counted from 0, and for the team's other threads.
  KODET_FUNCTION void finish([[maybe_unused]] int round) const {
#if KODET_BULK_COPIES
    asm volatile(
        "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1; @!done bra "
        "again; }" ::"r"(address(barrier_)),
        "r"(round & 1)
        : "memory");
#elif defined(__CUDA_ARCH__)
    __pipeline_commit();
    __pipeline_wait_prior(0);
#endif
    team_.team_barrier();
  }

 private:
#if KODET_BULK_COPIES
  __device__ static unsigned address(float* scratch) { return __cvta_generic_to_shared(scratch); }
#endif

  Team const& team_;
  [[maybe_unused]] float* barrier_;
};

}  // namespace kodet
