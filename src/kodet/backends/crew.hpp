#pragma once

#include <bit>
#include <cstdint>

#include <kodet/core/math.hpp>

/// A crew is the lanes that share one task: a warp on CUDA, and a single thread on a CPU.
/// All lanes of a crew must reach each of these calls together, except where it says otherwise.
namespace kodet::crew {

#ifdef __CUDA_ARCH__
#define KODET_WARP_OR_THREAD(on_warp, on_thread) on_warp
#else
#define KODET_WARP_OR_THREAD(on_warp, on_thread) on_thread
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

/// In a fixed order.
template <class T>
KODET_FUNCTION T sum(T value) {
  for (int step = size / 2; step > 0; step /= 2) value += broadcast(value, lane() ^ step);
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

/// An integer that sorts as `value` does, with -0 equal to 0.
KODET_FUNCTION std::uint32_t ordered_bits(float value) {
  auto const bits = kodet::bit_cast<std::uint32_t>(value + 0.0F);
  return bits ^ (-(bits >> 31) | 0x80000000U);
}

KODET_FUNCTION float from_ordered_bits(std::uint32_t bits) {
  return kodet::bit_cast<float>(bits ^ (bits >> 31 != 0 ? 0x80000000U : ~0U));
}

}  // namespace kodet::crew
