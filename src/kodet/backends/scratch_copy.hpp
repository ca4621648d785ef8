#pragma once

#include <cstring>

#include <kodet/core/function.hpp>

/// Unrolls the next loop COUNT times on a GPU.
#ifdef __CUDA_ARCH__
#define KODET_GPU_PRAGMA(words) _Pragma(#words)
#define KODET_GPU_UNROLL(COUNT) KODET_GPU_PRAGMA(unroll COUNT)
#else
#define KODET_GPU_UNROLL(COUNT)
#endif

/// Copies into a team's scratch memory that run in the background where the device can do that.
namespace kodet {

/// `count` floats of the team's scratch memory, aligned to 16 bytes. Level 0 on a GPU.
template <int Level, class Team>
KODET_FUNCTION float* scratch_floats(Team const& team, int count) {
  void* const memory = team.team_scratch(Level).get_shmem_aligned(count * sizeof(float), Level == 0 ? 16 : 64);
#ifdef __CUDA_ARCH__
  // Lets the compiler use shared-memory instructions with 32-bit addresses.
  if constexpr (Level == 0) return static_cast<float*>(__cvta_shared_to_generic(__cvta_generic_to_shared(memory)));
#endif
  return static_cast<float*>(memory);
}

/// The bytes to ask of a team policy for scratch_floats().
constexpr int scratch_bytes(int floats) { return floats * static_cast<int>(sizeof(float)) + 64; }

/// Starts to copy `Count` floats, a multiple of 4, between addresses aligned to 16 bytes.
/// `Threads` threads share the copy, and each passes its own `rank`.
template <int Count, int Threads>
KODET_FUNCTION void start_scratch_copy(float* scratch, float const* from, int rank) {
  static_assert(Count % 4 == 0);
  if constexpr (Threads == 1) {
    memcpy(scratch, from, Count * sizeof(float));
  } else {
    scratch += 4 * rank;
    from += 4 * rank;
    for (int i = 0; i < Count; i += 4 * Threads) {
      if (i + 4 * Threads > Count && i + 4 * rank >= Count) break;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
      auto const address = static_cast<unsigned>(__cvta_generic_to_shared(scratch));
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address + 4 * i), "l"(from + i));
#else
      memcpy(scratch + i, from + i, 4 * sizeof(float));
#endif
    }
  }
}

/// Waits for every copy that the team's threads have started, and for the threads themselves.
template <class Team>
KODET_FUNCTION void finish_scratch_copies(Team const& team) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  team.team_barrier();
}

}  // namespace kodet
