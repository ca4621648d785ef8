#pragma once

#include <bit>

#include <kodet/backends/packed_boxes.hpp>

namespace kodet {

/// The boxes that a ray has yet to visit, for a CPU. With AVX2, nothing here branches on the data.
template <int Capacity>
class BoxStack {
 public:
  /// Leaves one payload, which no limit passes over.
  void reset(std::uint32_t bottom) {
    size_ = width;
    push_if(true, 0, bottom);
  }

  int size() const { return size_; }

  void push_if(bool wanted, float entry, std::uint32_t payload) {
    entries_[size_] = entry;
    payloads_[size_] = payload;
    size_ += wanted ? 1 : 0;
  }

  /// Returns the payload of the nearest box that the ray meets, or else all bits set, and stacks the others
  /// from the farthest up.
  std::uint32_t push_met(VectorBoxes const& boxes, GridRay const& ray, float start, float limit) {
#ifdef KODET_AVX2
    // A key is an entry with its box's number in the last bits, or -1 for a miss.
    __m256 entries;
    __m256 const missed = boxes.missed(ray, start, limit, entries);
    __m256i const entry_bits = _mm256_set1_epi32(0x7FFFFFF8);
    __m256i const keys =
        largest_first((entry_bits & _mm256_castps_si256(entries)) |
                      _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7) | _mm256_castps_si256(missed));
    __m256i const payloads = _mm256_load_si256(reinterpret_cast<__m256i const*>(boxes.payloads));
    __m256i const sorted = _mm256_permutevar8x32_epi32(payloads, keys) | _mm256_srai_epi32(keys, 31);
    int const others =
        kodet::max(width - 1 - std::popcount(static_cast<unsigned>(_mm256_movemask_ps(missed))), 0);
    std::size_t const top = size_;
    size_ += others;
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(entries_ + top), entry_bits & keys);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(payloads_ + top), sorted);
    return _mm256_cvtsi256_si32(
        _mm256_permutevar8x32_epi32(sorted, _mm256_castsi128_si256(_mm_cvtsi32_si128(others))));
#else
    int const floor = size_;
    for (int index = 0; index < width; ++index) {
      float entry;
      if (!ray.meets(boxes.box(index), start, limit, entry)) continue;
      int place = size_++;
      for (; place > floor && entries_[place - 1] < entry; --place) {
        entries_[place] = entries_[place - 1];
        payloads_[place] = payloads_[place - 1];
      }
      entries_[place] = entry;
      payloads_[place] = boxes.payloads[index];
    }
    return size_ > floor ? payloads_[--size_] : ~std::uint32_t{0};
#endif
  }

  /// Takes the highest box that begins within `limit`, and drops those above it.
  std::uint32_t pop(float limit) {
    std::ptrdiff_t top = size_;
#ifdef KODET_AVX2
    unsigned within = 0;
    do {
      top -= width;
      within = _mm256_movemask_ps(
          _mm256_cmp_ps(_mm256_loadu_ps(entries_ + top), _mm256_set1_ps(limit), _CMP_NGT_UQ));
    } while (within == 0);
    top += std::bit_width(within) - 1;
#else
    while (entries_[--top] > limit) {
    }
#endif
    size_ = static_cast<int>(top);
    return payloads_[top];
  }

  float popped_entry() const { return entries_[size_]; }

 private:
  static constexpr int width = VectorBoxes::width;

#ifdef KODET_AVX2
  /// Orders each pair of a key and its partner. The lanes in `Later` get the smaller.
  template <int Later>
  static __m256i order_pairs(__m256i keys, __m256i partners) {
    return _mm256_blend_epi32(_mm256_max_epi32(keys, partners), _mm256_min_epi32(keys, partners), Later);
  }

  /// Batcher's bitonic sort.
  static __m256i largest_first(__m256i keys) {
    keys = order_pairs<0xAA>(keys, _mm256_shuffle_epi32(keys, 0xB1));
    keys = order_pairs<0xCC>(keys, _mm256_shuffle_epi32(keys, 0x1B));
    keys = order_pairs<0xAA>(keys, _mm256_shuffle_epi32(keys, 0xB1));
    keys =
        order_pairs<0xF0>(keys, _mm256_permutevar8x32_epi32(keys, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0)));
    keys = order_pairs<0xCC>(keys, _mm256_shuffle_epi32(keys, 0x4E));
    return order_pairs<0xAA>(keys, _mm256_shuffle_epi32(keys, 0xB1));
  }
#endif

  int size_ = 0;
  // Whole vectors are read below the top and written above it.
  float entries_[Capacity + 2 * width]{};
  std::uint32_t payloads_[Capacity + 2 * width];
};

}  // namespace kodet
