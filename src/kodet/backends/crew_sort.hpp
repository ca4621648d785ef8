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
    // As an array, the counts would be kept in memory once nvcc has been through this code.
    Floats const front = load<Floats>(keys + first), back = load<Floats>(keys + first + vector_width);
    Ints below_front{}, below_back{};
    for (int i = 0; i < count; ++i) {
      below_front -= keys[i] < front;
      below_back -= keys[i] < back;
    }
    memcpy(ranks + first, &below_front, sizeof(Ints));
    memcpy(ranks + first + vector_width, &below_back, sizeof(Ints));
    sums += below_front + below_back;
  }
  int sum = 0;
  for (int i = 0; i < vector_width; ++i) sum += sums[i];
  return sum == count * (count - 1) / 2;
}
#endif

inline constexpr int sort_padding = size == 1 ? 2 * vector_width : 0;

#ifndef __CUDA_ARCH__
/// Splits the keys about pivots until they are few enough to rank. The part in hand is always at the start
/// of the keys, and the higher parts wait on a stack.
class SplitSort {
 public:
  /// The number of ints of work space, beside a BucketSort's.
  static int work_size(int count) { return 3 * (count + vector_width); }

  SplitSort(float* keys, int count, int* work)
      : keys_(keys),
        indices_(work),
        waiting_keys_(reinterpret_cast<float*>(work + count + vector_width)),
        waiting_indices_(work + 2 * (count + vector_width)),
        work_(work + work_size(count)),
        count_(count) {
    for (int i = 0; i < count; ++i) indices_[i] = i;
  }

  template <class Place>
  void finish(Place const& place) {
    for (int done = 0;; resume()) {
      while (count_ > few && parts_ < most_parts && split()) continue;
      if (count_ <= 6 * few && rank_distinct(keys_, count_, work_)) {
        for (int i = 0; i < count_; ++i) place(done + work_[i], indices_[i]);
      } else {
        BucketSort(keys_, count_, work_).finish([&](int rank, int i) { place(done + rank, indices_[i]); });
      }
      done += count_;
      if (parts_ == 0) return;
    }
  }

 private:
  static constexpr int few = 8 * vector_width, most_parts = 32;

  /// Fails, and changes nothing, if no key is above the pivot.
  bool split() {
    // Not below all the keys, whatever the rounding, so that one stays.
    float const least = kodet::min(kodet::min(keys_[0], keys_[count_ / 3]), keys_[count_ - 1]);
    float const pivot =
        kodet::max(least, (keys_[0] + keys_[count_ / 3] + keys_[2 * count_ / 3] + keys_[count_ - 1]) / 4);
    float *const keys = keys_, *const high_keys = waiting_keys_;
    int *const indices = indices_, *const high_indices = waiting_indices_;
    int low = 0, high = 0;
    for (int first = 0, count = count_; first < count; first += vector_width) {
      std::uint32_t const present = bits_within(count - first);
      std::uint32_t const above = bits_of(load<Floats>(keys + first) > pivot) & present;
      copy_chosen(keys + first, above, high_keys + high);
      copy_chosen(indices + first, above, high_indices + high);
      copy_chosen(keys + first, present ^ above, keys + low);
      copy_chosen(indices + first, present ^ above, indices + low);
      high += count_bits(above);
      low += count_bits(present ^ above);
    }
    if (high == 0) return false;
    count_ = low;
    part_sizes_[parts_++] = high;
    waiting_keys_ += high;
    waiting_indices_ += high;
    return true;
  }

  void resume() {
    count_ = part_sizes_[--parts_];
    memcpy(keys_, waiting_keys_ -= count_, sizeof(float) * count_);
    memcpy(indices_, waiting_indices_ -= count_, sizeof(int) * count_);
  }

  float* keys_;
  int* indices_;
  float* waiting_keys_;
  int* waiting_indices_;
  int* work_;
  int count_;
  int parts_ = 0;
  int part_sizes_[most_parts];
};
#endif

/// The bytes that sort() needs for `count` keys, the keys themselves included.
KODET_FUNCTION std::size_t sort_bytes(int count) {
  return sizeof(int) * (std::size_t{2} * sort_padding + count + BucketSort::work_size(count) +
                        KODET_WARP_OR_THREAD(0, SplitSort::work_size(count)));
}

/// A stable sort by one crew, of one or more finite keys at the start of its work space, which it may
/// overwrite. It calls place(rank, index) once for each.
template <class Place>
KODET_FUNCTION void sort(float* keys, int count, Place const& place) {
  KODET_WARP_OR_THREAD(BucketSort, SplitSort)
  (keys, count, reinterpret_cast<int*>(keys + count + sort_padding)).finish(place);
}

}  // namespace kodet::crew
