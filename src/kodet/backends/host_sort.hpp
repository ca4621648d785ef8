#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include <kodet/backends/threads.hpp>

namespace kodet::detail {

/// PairSorter's radix sort on a CPU. All threads split the pairs by their highest digits. One thread then
/// finishes each part in its own cache, where a pass over the whole would move every pair between cores.
template <class Key>
class HostSort {
 public:
  struct Buffer {
    Key* keys;
    std::uint32_t* values;
  };

  HostSort(Buffer input, Buffer spare) : buffers_{input, spare} {}

  /// Returns 0 if the result is in the input's buffer, and 1 if it is in the spare one.
  int run(Kokkos::OpenMP const& exec, std::int64_t size, int bits) const {
    int const result = divide_up(bits, digit_bits) % 2;
    auto const largest = clamp<std::int64_t>(size / (2 * exec.concurrency()), 2 * smallest_chunk, 1 << 18);
    Part const whole{0, size, bits, 0};
    if (size <= largest) {
      finish(whole, result);
      return result;
    }
    std::vector<Part> parts;
    split(exec, whole, largest, parts);
    on_each_thread("kodet::sort::finish", exec, {std::ssize(parts)}, [&](Dealer::Hand& hand) {
      hand.for_each([&](std::int64_t i) { finish(parts[i], result); });
    });
    return result;
  }

 private:
  static constexpr int digit_bits = 8, digits = 1 << digit_bits;
  static constexpr std::int64_t smallest_chunk = 4096;

  /// Pairs whose keys differ only in their lowest `bits`.
  struct Part {
    std::int64_t first, size;
    int bits;
    int buffer;
  };

  using Counters = std::array<std::uint32_t, digits>;

  /// Adds to `parts` pieces of `part` that are no larger than `largest`, or else sorted already.
  void split(Kokkos::OpenMP const& exec, Part part, std::int64_t largest, std::vector<Part>& parts) const {
    if (part.size <= largest || part.bits == 0) return parts.push_back(part);
    std::vector<Counters> chunks(clamp<std::int64_t>(part.size / smallest_chunk, 1, exec.concurrency()));
    part.bits = kodet::max(part.bits - digit_bits, 0);
    order_by_digit(part, part.bits, chunks, [&](auto const& work) {
      Kokkos::parallel_for("kodet::sort::split", Range<Kokkos::OpenMP>(exec, 0, chunks.size()), work);
      exec.fence();
    });
    for (std::int64_t first = 0; std::int64_t const end : chunks.back()) {
      if (end > first) split(exec, {part.first + first, end - first, part.bits, part.buffer}, largest, parts);
      first = end;
    }
  }

  void finish(Part part, int result) const {
    constexpr int few = 40;
    if (part.size <= few) {
      insertion_sort(pairs_of(part, part.buffer), part.size);
    } else {
      Counters counters[1];
      for (int shift = 0; shift < part.bits; shift += digit_bits)
        order_by_digit(part, shift, counters, [](auto const& work) { work(0); });
    }
    if (part.buffer == result) return;
    Buffer const from = pairs_of(part, part.buffer), to = pairs_of(part, result);
    std::copy_n(from.keys, part.size, to.keys);
    std::copy_n(from.values, part.size, to.values);
  }

  /// Moves a part to the other buffer. The last chunk's counters are left at the end of each digit's pairs.
  template <class ForEachChunk>
  void order_by_digit(Part& part, int shift, std::span<Counters> chunks,
                      ForEachChunk const& for_each_chunk) const {
    Buffer const from = pairs_of(part, part.buffer), to = pairs_of(part, part.buffer ^ 1);
    part.buffer ^= 1;
    auto const start_of = [&](std::int64_t chunk) { return part.size * chunk / std::ssize(chunks); };
    for_each_chunk([&](std::int64_t chunk) {
      Counters counts{};
      for (std::int64_t i = start_of(chunk), end = start_of(chunk + 1); i < end; ++i)
        ++counts[(from.keys[i] >> shift) % digits];
      chunks[chunk] = counts;
    });
    std::uint32_t total = 0;
    for (int digit = 0; digit < digits; ++digit) {
      for (Counters& counters : chunks) total += std::exchange(counters[digit], total);
    }
    for_each_chunk([&](std::int64_t chunk) {
      Counters next = chunks[chunk];
      for (std::int64_t i = start_of(chunk), end = start_of(chunk + 1); i < end; ++i) {
        std::uint32_t const place = next[(from.keys[i] >> shift) % digits]++;
        to.keys[place] = from.keys[i];
        to.values[place] = from.values[i];
      }
      chunks[chunk] = next;
    });
  }

  static void insertion_sort(Buffer pairs, std::int64_t size) {
    for (std::int64_t i = 1; i < size; ++i) {
      for (std::int64_t j = i; j > 0 && pairs.keys[j] < pairs.keys[j - 1]; --j) {
        std::swap(pairs.keys[j], pairs.keys[j - 1]);
        std::swap(pairs.values[j], pairs.values[j - 1]);
      }
    }
  }

  Buffer pairs_of(Part const& part, int buffer) const {
    return {buffers_[buffer].keys + part.first, buffers_[buffer].values + part.first};
  }

  Buffer buffers_[2];
};

}  // namespace kodet::detail
