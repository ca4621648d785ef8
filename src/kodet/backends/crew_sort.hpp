#pragma once

#include <kodet/backends/crew_vector.hpp>

namespace kodet::crew {

/// Takes linear time if the keys are spread about evenly.
class BucketSort {
 public:
  /// The number of ints of work space for `count` keys.
  KODET_FUNCTION static int work_size(int count) { return count + buckets_for(count) + 1; }

  KODET_FUNCTION BucketSort(float const* keys, int count, int* work)
      : keys_(keys), order_(work), bounds_(work + count), count_(count), buckets_(buckets_for(count)) {
    fit_buckets(count);
    // Once the keys are dealt, bucket b runs from bounds_[b] to bounds_[b + 1].
    int* const next = bounds_ + 1;
    for (int b = lane(); b <= buckets_; b += crew::size) bounds_[b] = 0;
    sync();
    for (int i = lane(); i < count; i += crew::size) increment(next[bucket(keys[i])]);
    sync();
    for (int first = 0, total = 0; first < buckets_; first += crew::size) {
      int const b = first + lane();
      Prefix<int> const sum = prefix_sum(total, b < buckets_ ? next[b] : 0);
      if (b < buckets_) next[b] = sum.before;
      total = sum.all;
    }
    sync();
    for (int i = lane(); i < count; i += crew::size) order_[increment(next[bucket(keys[i])])] = i;
    sync();
  }

  /// Calls place(rank, index) once for each key.
  template <class Place>
  KODET_FUNCTION void finish(Place const& place) {
    if constexpr (crew::size == 1) {
      finish_by_insertion();
      for (int rank = 0; rank < count_; ++rank) place(rank, order_[rank]);
    } else {
      for (int slot = lane(); slot < count_; slot += crew::size) place(rank_of(order_[slot]), order_[slot]);
    }
    sync();
  }

 private:
  KODET_FUNCTION static int buckets_for(int count) { return (crew::size == 1 ? 2 * count : count / 2) + 1; }

  KODET_FUNCTION void fit_buckets(int count) {
    std::uint32_t inverted_low = 0, high = 0;
    for (int i = lane(); i < count; i += crew::size) {
      std::uint32_t const bits = ordered_bits(keys_[i]);
      inverted_low = kodet::max(inverted_low, ~bits);
      high = kodet::max(high, bits);
    }
    inverted_low = maximum(inverted_low);
    high = maximum(high);
    low_ = from_ordered_bits(~inverted_low);
    // A little short, so that rounding cannot carry the highest key past the last bucket.
    scale_ = (static_cast<float>(buckets_) * 0.999F) / kodet::max(from_ordered_bits(high) - low_, 1e-20F);
  }

  KODET_FUNCTION int bucket(float key) const { return static_cast<int>((key - low_) * scale_); }

  KODET_FUNCTION int rank_of(int index) const {
    float const key = keys_[index];
    int const b = bucket(key), end = bounds_[b + 1];
    int rank = bounds_[b];
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
    for (int slot = rank; slot < end; ++slot) {
      int const other = order_[slot];
      rank += static_cast<int>((keys_[other] < key) | ((keys_[other] == key) & (other < index)));
    }
    return rank;
  }

  KODET_FUNCTION void finish_by_insertion() {
    for (int i = 1; i < count_; ++i) {
      int const index = order_[i];
      int slot = i;
      for (; slot > 0 && keys_[order_[slot - 1]] > keys_[index]; --slot) order_[slot] = order_[slot - 1];
      order_[slot] = index;
    }
  }

  float const* keys_;
  int* order_;
  int* bounds_;
  int count_, buckets_;
  float low_ = 0;
  float scale_ = 1;
};

#ifndef __CUDA_ARCH__
/// Ranks each key by counting the smaller ones, which has no branch to mispredict. Fails if any are equal.
inline bool rank_distinct(float* keys, int count, int* ranks) {
  for (int i = 0; i < 2 * vector_width; ++i) keys[count + i] = -infinity;
  Ints sums{};
  for (int first = 0; first < count; first += 2 * vector_width) {
    Floats const own[2] = {load<Floats>(keys + first), load<Floats>(keys + first + vector_width)};
    Ints smaller[2] = {};
    for (int i = 0; i < count; ++i) {
      smaller[0] -= keys[i] < own[0];
      smaller[1] -= keys[i] < own[1];
    }
    memcpy(ranks + first, smaller, sizeof smaller);
    sums += smaller[0] + smaller[1];
  }
  int sum = 0;
  for (int i = 0; i < vector_width; ++i) sum += sums[i];
  return sum == count * (count - 1) / 2;
}
#endif

inline constexpr int sort_padding = size == 1 ? 2 * vector_width : 0;

/// The bytes that sort() needs for `count` keys, the keys themselves included.
KODET_FUNCTION std::size_t sort_bytes(int count) {
  return sizeof(int) * (std::size_t{2} * sort_padding + count + BucketSort::work_size(count));
}

/// A stable sort by one crew, of one or more finite keys at the start of its work space.
/// It calls place(rank, index) once for each.
template <class Place>
KODET_FUNCTION void sort(float* keys, int count, Place const& place) {
  int* const work = reinterpret_cast<int*>(keys + count + sort_padding);
#ifndef __CUDA_ARCH__
  if (constexpr int few = 24 * vector_width; count <= few && rank_distinct(keys, count, work)) {
    for (int i = 0; i < count; ++i) place(work[i], i);
    return;
  }
#endif
  BucketSort(keys, count, work).finish(place);
}

}  // namespace kodet::crew
