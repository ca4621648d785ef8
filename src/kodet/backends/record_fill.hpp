#pragma once

#include <kodet/backends/kokkos.hpp>
#include <kodet/core/math.hpp>

namespace kodet {

namespace detail {

template <class Record, class Make>
struct FillRecords {
  static constexpr int block_threads = 128;

  Make make;
  Record* records;
  std::int64_t count;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
#ifdef __CUDA_ARCH__
    // Lanes that each stored their own record would write every sector of memory in parts.
    constexpr int words = sizeof(Record) / sizeof(uint4);
    __shared__ uint4 block_words[block_threads * words];
    int const lane = threadIdx.y % 32;
    uint4* const staged = block_words + (threadIdx.y - lane) * words;
    if (i < count) reinterpret_cast<Record*>(staged)[lane] = make(i);
    __syncwarp();
    std::int64_t const first = i - lane;
    int const filled = words * static_cast<int>(kodet::min<std::int64_t>(count - first, 32));
    for (int word = lane; word < filled; word += 32)
      reinterpret_cast<uint4*>(records + first)[word] = staged[word];
    __syncwarp();
#else
    records[i] = make(i);
#endif
  }
};

}  // namespace detail

/// Enqueues records[i] = make(i) for each record.
template <class Exec, class View, class Make>
void fill_records(char const* label, Exec const& exec, View const& records, Make const& make) {
  using Record = typename View::value_type;
  using Fill = detail::FillRecords<Record, Make>;
  static_assert(alignof(Record) == 16);
  auto const count = static_cast<std::int64_t>(records.size());
  std::int64_t const threads = is_gpu<Exec> ? divide_up<std::int64_t>(count, 32) * 32 : count;
  Kokkos::parallel_for(label, Range<Exec, Kokkos::LaunchBounds<Fill::block_threads>>(exec, 0, threads),
                       Fill{make, records.data(), count});
}

}  // namespace kodet
