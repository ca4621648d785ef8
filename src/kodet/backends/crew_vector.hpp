#pragma once

#include <array>

#include <kodet/backends/crew.hpp>

#if defined(__AVX__) && !defined(__CUDA_ARCH__)
#include <immintrin.h>
#endif

// Neighbouring floats that one lane works on together: a register of a CPU's vector unit, and a single
// float on a GPU. A formula that is a template on its number type serves both.
namespace kodet::crew {

#if defined(__CUDA_ARCH__)
inline constexpr int vector_width = 1;
using Floats = float;
#else
#ifdef __AVX__
inline constexpr int vector_width = 8;
#else
inline constexpr int vector_width = 4;
#endif
typedef float Floats __attribute__((vector_size(4 * vector_width)));
typedef int Ints __attribute__((vector_size(4 * vector_width)));

/// For each pattern of bits, the places of those that are set.
inline constexpr auto set_bits = [] {
  std::array<std::array<int, vector_width>, 1 << vector_width> table{};
  for (int bits = 0; bits < 1 << vector_width; ++bits) {
    for (int place = 0, count = 0; place < vector_width; ++place) {
      if ((bits >> place & 1) != 0) table[bits][count++] = place;
    }
  }
  return table;
}();
#endif

/// The calls here may read or write this many elements beyond the end of a list.
inline constexpr int overrun = 64;

/// A float, or Floats, from `values` on.
template <class Real>
KODET_FUNCTION Real load(float const* values) {
  if constexpr (std::is_same_v<Real, float>) {
    return *values;
  } else {
    Real loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
  }
}

/// A bit for each element of a comparison of Floats that holds.
template <class Comparison>
KODET_FUNCTION std::uint32_t bits_of(Comparison holds) {
#if defined(__CUDA_ARCH__)
  return holds ? 1 : 0;
#elif defined(__AVX__)
  return __builtin_ia32_movmskps256(kodet::bit_cast<Floats>(holds));
#else
  std::uint32_t bits = 0;
  for (int i = 0; i < vector_width; ++i) bits |= holds[i] & (1U << i);
  return bits;
#endif
}

/// Adds bit i of `bits` to counts[i], for each of vector_width counts.
KODET_FUNCTION void add_bits(int* counts, std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  *counts += static_cast<int>(bits);
#else
  Ints sums{}, places{};
  for (int i = 0; i < vector_width; ++i) places[i] = 1 << i;
  memcpy(&sums, counts, sizeof sums);
  sums -= (places & static_cast<int>(bits)) == places;
  memcpy(counts, &sums, sizeof sums);
#endif
}

KODET_FUNCTION Floats absolute(Floats value) {
  return KODET_WARP_OR_THREAD(std::fabs(value),
                              kodet::bit_cast<Floats>(kodet::bit_cast<Ints>(value) & 0x7FFFFFFF));
}

#ifndef __CUDA_ARCH__
/// A vector's worth of records of four floats, field by field. The compiler would fetch each float alone.
template <class Record>
std::array<Floats, 4> gather_fields(Record const* records, int const* indices) {
  static_assert(sizeof(Record) == 4 * sizeof(float));
  auto const at = [&](int k) { return reinterpret_cast<float const*>(records + indices[k]); };
#ifdef __AVX__
  auto const pair = [&](int k) { return _mm256_loadu2_m128(at(k + 4), at(k)); };
  Floats const a = pair(0), b = pair(1), c = pair(2), d = pair(3);
  Floats const ab_front = _mm256_unpacklo_ps(a, b), ab_back = _mm256_unpackhi_ps(a, b);
  Floats const cd_front = _mm256_unpacklo_ps(c, d), cd_back = _mm256_unpackhi_ps(c, d);
  return {_mm256_shuffle_ps(ab_front, cd_front, 0x44), _mm256_shuffle_ps(ab_front, cd_front, 0xEE),
          _mm256_shuffle_ps(ab_back, cd_back, 0x44), _mm256_shuffle_ps(ab_back, cd_back, 0xEE)};
#else
  auto const field = [&](int i) { return Floats{at(0)[i], at(1)[i], at(2)[i], at(3)[i]}; };
  return {field(0), field(1), field(2), field(3)};
#endif
}
#endif

/// Shares out visit(i, list[i], records[list[i]]) for each i below `count`; the visits must not depend on
/// each other. A CPU fills its last vector with further values of i, paired with the last element.
template <class Record, class Visit>
KODET_FUNCTION void for_each_in(int const* list, int count, Record const* records, Visit const& visit) {
#ifdef __CUDA_ARCH__
#pragma unroll 1
  for (int i = lane(); i < count; i += size) visit(i, list[i], records[list[i]]);
  sync();
#else
  int last[vector_width];
  int const whole = (count - 1) / vector_width * vector_width;
  for (int k = 0; k < vector_width; ++k) last[k] = list[kodet::min(whole + k, count - 1)];
  for (int first = 0; first < count; first += vector_width) {
    int const* const elements = first < whole ? list + first : last;
    auto const gathered = gather_fields(records, elements);
    // As plain floats, stored a vector at a time, for the compiler to read back as vectors.
    alignas(Floats) float fields[4][vector_width];
    for (int i = 0; i < 4; ++i) *reinterpret_cast<Floats*>(fields[i]) = gathered[i];
    auto const visit_one = [&](int k) {
      visit(first + k, elements[k], Record{fields[0][k], fields[1][k], fields[2][k], fields[3][k]});
    };
#pragma omp simd
    for (int k = 0; k < vector_width; ++k) visit_one(k);
  }
#endif
}

/// Appends each index in [begin, end) that passes to `list`, in order, and returns the new length.
/// test(i) gives a bit for each of vector_width indices from i on.
template <class Test>
KODET_FUNCTION int append_if(int begin, int end, Test const& test, int* list, int length) {
#ifdef __CUDA_ARCH__
#pragma unroll 1
  for (int first = begin; first < end; first += 2 * size) {
    int const i = first + lane(), j = i + size;
    bool const keep_i = (test(i) != 0) & (i < end), keep_j = (test(j) != 0) & (j < end);
    std::uint32_t const votes_i = ballot(keep_i), votes_j = ballot(keep_j);
    if ((votes_i | votes_j) == 0) continue;
    if (keep_i) list[length + count_before(votes_i)] = i;
    length += count_bits(votes_i);
    if (keep_j) list[length + count_before(votes_j)] = j;
    length += count_bits(votes_j);
  }
#else
  auto const append = [&](int first, std::uint32_t kept) {
    Ints const indices = kodet::bit_cast<Ints>(set_bits[kept]) + first;
    memcpy(list + length, &indices, sizeof indices);
    length += count_bits(kept);
  };
  for (; begin + vector_width < end; begin += vector_width) append(begin, test(begin));
  append(begin, test(begin) & ((1U << (end - begin)) - 1));
#endif
  return length;
}

#ifndef __CUDA_ARCH__
/// A bit for each element of a vector that is among the next `count`.
inline std::uint32_t bits_within(int count) { return (1U << kodet::min(count, vector_width)) - 1; }

/// Writes a whole vector, which begins with those elements from `from` on whose bits are set.
template <class T>
void copy_chosen(T const* from, std::uint32_t chosen, T* to) {
  Floats elements;
  memcpy(&elements, from, sizeof elements);
#ifdef __AVX2__
  elements = __builtin_ia32_permvarsf256(elements, kodet::bit_cast<Ints>(set_bits[chosen]));
  memcpy(to, &elements, sizeof elements);
#else
  for (int i = 0; i < vector_width; ++i) to[i] = kodet::bit_cast<T>(elements[set_bits[chosen][i]]);
#endif
}
#endif

/// Closes the gaps that infinite keys leave in both lists, and returns their new length.
KODET_FUNCTION int drop_infinite(float* keys, int* values, int count) {
  int length = 0;
#ifndef __CUDA_ARCH__
  for (int first = 0; first < count; first += vector_width) {
    std::uint32_t const kept = bits_of(load<Floats>(keys + first) < infinity) & bits_within(count - first);
    copy_chosen(keys + first, kept, keys + length);
    copy_chosen(values + first, kept, values + length);
    length += count_bits(kept);
  }
#else
  for (int first = 0; first < count; first += size) {
    int const i = kodet::min(first + lane(), count - 1);
    float const key = keys[i];
    bool const keep = (key < infinity) & (first + lane() < count);
    std::uint32_t const votes = ballot(keep);
    int const slot = length + count_before(votes);
    bool const moves = keep && slot != i;
    int const value = moves ? values[i] : 0;
    sync();
    if (moves) {
      keys[slot] = key;
      values[slot] = value;
    }
    length += count_bits(votes);
  }
  sync();
#endif
  return length;
}

}  // namespace kodet::crew
