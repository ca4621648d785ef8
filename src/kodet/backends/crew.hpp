#pragma once

#include <bit>
#include <cstdint>

#include <kodet/core/math.hpp>

/// A crew is the lanes that share one task: a warp on CUDA, and a single thread on a CPU.
/// All lanes of a crew must reach each of these calls together, except where it says otherwise.
namespace kodet::crew {

#ifdef __CUDA_ARCH__
#define KODET_WARP_OR_THREAD(on_warp, on_thread) on_warp
#define KODET_SIMD(clauses)
#else
#define KODET_WARP_OR_THREAD(on_warp, on_thread) on_thread
#define KODET_PRAGMA(words) _Pragma(#words)
/// Marks a loop whose iterations a CPU may run side by side.
#define KODET_SIMD(clauses) KODET_PRAGMA(omp simd clauses)
#endif

inline constexpr int size = KODET_WARP_OR_THREAD(32, 1);

inline constexpr std::uint32_t all_lanes = ~0U;

KODET_FUNCTION int lane() { return KODET_WARP_OR_THREAD(static_cast<int>(threadIdx.x), 0); }

/// Makes each lane's writes visible to the others.
KODET_FUNCTION void sync() { KODET_WARP_OR_THREAD(__syncwarp(), ); }

// These three work on one lane's value, at any time.
KODET_FUNCTION int count_bits(std::uint32_t bits) {
  return KODET_WARP_OR_THREAD(__popc(bits), std::popcount(bits));
}
KODET_FUNCTION int lowest_bit(std::uint32_t bits) {
  return KODET_WARP_OR_THREAD(__ffs(bits) - 1, std::countr_zero(bits));
}
KODET_FUNCTION int bit_width(std::uint32_t bits) {
  return 32 - KODET_WARP_OR_THREAD(__clz(bits), std::countl_zero(bits));
}

/// A bit for each lane whose `vote` is true.
KODET_FUNCTION std::uint32_t ballot(bool vote) {
  return KODET_WARP_OR_THREAD(__ballot_sync(all_lanes, vote), vote ? 1 : 0);
}

KODET_FUNCTION bool any(bool vote) { return KODET_WARP_OR_THREAD(__any_sync(all_lanes, vote), vote); }

/// How many of the lanes before this one have their bit set.
KODET_FUNCTION int count_before(std::uint32_t votes) { return count_bits(votes & ((1U << lane()) - 1)); }

template <class T>
KODET_FUNCTION T broadcast(T value, [[maybe_unused]] int from_lane) {
  return KODET_WARP_OR_THREAD(__shfl_sync(all_lanes, value, from_lane), value);
}

template <class T>
KODET_FUNCTION T maximum(T value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (std::is_integral_v<T> && sizeof(T) == 4) {
    value = __reduce_max_sync(all_lanes, value);
  } else
#endif
    for (int step = size / 2; step > 0; step /= 2) value = kodet::max(value, broadcast(value, lane() ^ step));
  return value;
}

template <class T>
struct Prefix {
  T before;  ///< Over `start` and the lanes before this one.
  T all;
};

template <class T, class Combine>
KODET_FUNCTION Prefix<T> prefix(T start, T value, Combine const& combine) {
  for (int step = 1; step < size; step *= 2) {
    T const earlier = broadcast(value, lane() - step);
    if (lane() >= step) value = combine(earlier, value);
  }
  value = combine(start, value);
  T const previous = broadcast(value, lane() - 1);
  return {lane() == 0 ? start : previous, broadcast(value, size - 1)};
}

KODET_FUNCTION Prefix<int> prefix_sum(int start, int value) {
  return prefix(start, value, [](int a, int b) { return a + b; });
}

KODET_FUNCTION Prefix<int> prefix_max(int start, int value) {
  return prefix(start, value, [](int a, int b) { return kodet::max(a, b); });
}

/// Adds one to a counter that only this crew uses, and returns its old value. Lanes may call it alone.
KODET_FUNCTION int increment(int& counter) { return KODET_WARP_OR_THREAD(atomicAdd(&counter, 1), counter++); }

/// Shares out visit(0) to visit(count - 1), which must not depend on each other.
template <class Visit>
KODET_FUNCTION void for_each(int count, Visit const& visit) {
  KODET_SIMD()
  for (int i = lane(); i < count; i += size) visit(i);
  sync();
}

/// append_if() may test this many indices beyond its range.
inline constexpr int overrun = 64;

/// Appends each index in [begin, end) that passes `test` to `list`, in order, and returns the new length.
template <class Test>
KODET_FUNCTION int append_if(int begin, int end, Test const& test, int* list, int length) {
#ifdef __CUDA_ARCH__
#pragma unroll 1
  for (int first = begin; first < end; first += 2 * size) {
    int const i = first + lane(), j = i + size;
    bool const keep_i = test(i) & (i < end), keep_j = test(j) & (j < end);
    std::uint32_t const votes_i = ballot(keep_i), votes_j = ballot(keep_j);
    if ((votes_i | votes_j) == 0) continue;
    if (keep_i) list[length + count_before(votes_i)] = i;
    length += count_bits(votes_i);
    if (keep_j) list[length + count_before(votes_j)] = j;
    length += count_bits(votes_j);
  }
#else
  for (int first = begin; first < end; first += 32) {
    std::uint32_t kept = 0;
    KODET_SIMD(reduction(| : kept))
    for (int i = 0; i < 32; ++i) kept |= static_cast<std::uint32_t>(test(first + i)) << i;
    if (end - first < 32) kept &= (1U << (end - first)) - 1;
    for (; kept != 0; kept &= kept - 1) list[length++] = first + lowest_bit(kept);
  }
#endif
  return length;
}

/// An integer that sorts as `value` does, with -0 equal to 0.
KODET_FUNCTION std::uint32_t ordered_bits(float value) {
  auto const bits = kodet::bit_cast<std::uint32_t>(value + 0.0F);
  return bits ^ (-(bits >> 31) | 0x80000000U);
}

KODET_FUNCTION float from_ordered_bits(std::uint32_t bits) {
  return kodet::bit_cast<float>(bits ^ (bits >> 31 != 0 ? 0x80000000U : ~0U));
}

}  // namespace kodet::crew
