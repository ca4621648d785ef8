#include <algorithm>
#include <limits>
#include <utility>

#include <kodet/backends/sort.hpp>
#include <kodet/core/math.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cub/device/device_radix_sort.cuh>
#endif

namespace kodet {
namespace {

// Each overload sorts buffers[0], using buffers[1], and returns which of them holds the result.

template <class Pairs>
int radix_sort(Kokkos::OpenMP const& exec, Pairs* buffers, Array<std::uint32_t, Kokkos::OpenMP>& scratch,
               std::int64_t size, int bits) {
  constexpr int digits = 256;
  constexpr std::int64_t smallest_chunk = 4096;
  std::int64_t const chunks = clamp<std::int64_t>(size / smallest_chunk, 1, exec.concurrency());
  std::uint32_t* const offsets =
      reserve<std::uint32_t>(exec, scratch, "kodet::sort::offsets", chunks * digits).data();

  int from = 0;
  for (int shift = 0; shift < bits; shift += 8, from ^= 1) {
    auto const* keys = buffers[from].keys.data();
    auto const* values = buffers[from].values.data();
    auto* sorted_keys = buffers[from ^ 1].keys.data();
    auto* sorted_values = buffers[from ^ 1].values.data();
    auto const for_each_pair = [=](char const* label, auto const& visit) {
      auto const do_chunk = [=](std::int64_t chunk) {
        std::int64_t const end = size * (chunk + 1) / chunks;
        for (std::int64_t i = size * chunk / chunks; i < end; ++i) {
          visit(i, offsets[chunk * digits + (keys[i] >> shift) % digits]);
        }
      };
      // Waking the threads would take longer than one chunk does.
      if (chunks == 1) return do_chunk(0);
      Kokkos::parallel_for(label, Range<Kokkos::OpenMP>(exec, 0, chunks), do_chunk);
    };

    std::fill_n(offsets, chunks * digits, 0);
    for_each_pair("kodet::sort::count", [](std::int64_t, std::uint32_t& count) { ++count; });
    std::uint32_t total = 0;
    for (int digit = 0; digit < digits; ++digit) {
      for (std::int64_t chunk = 0; chunk < chunks; ++chunk) {
        total += std::exchange(offsets[chunk * digits + digit], total);
      }
    }
    for_each_pair("kodet::sort::scatter", [=](std::int64_t i, std::uint32_t& next) {
      std::uint32_t const place = next++;
      sorted_keys[place] = keys[i];
      sorted_values[place] = values[i];
    });
  }
  return from;
}

#ifdef KOKKOS_ENABLE_CUDA
template <class Pairs>
int radix_sort(Kokkos::Cuda const& exec, Pairs* buffers, Array<std::uint32_t, Kokkos::Cuda>& scratch,
               std::int64_t size, int bits) {
  cub::DoubleBuffer keys(buffers[0].keys.data(), buffers[1].keys.data());
  cub::DoubleBuffer values(buffers[0].values.data(), buffers[1].values.data());
  std::size_t bytes = 0;
  auto const run = [&](void* memory) {
    cudaError_t const status = cub::DeviceRadixSort::SortPairs(
        memory, bytes, keys, values, static_cast<int>(size), 0, bits, exec.cuda_stream());
    if (status != cudaSuccess) throw std::runtime_error(text("sort failed: ", cudaGetErrorString(status)));
  };
  run(nullptr);
  run(reserve<std::uint32_t>(exec, scratch, "kodet::sort::scratch", bytes / 4 + 1).data());
  return keys.selector;
}
#endif

}  // namespace

template <class Exec, class Key>
typename PairSorter<Exec, Key>::Pairs PairSorter<Exec, Key>::input(Exec const& exec, std::size_t size) {
  if (size > std::numeric_limits<int>::max())
    throw InputError("cannot sort ", size, " items at once; the limit is 2^31 - 1");
  size_ = size;
  for (Pairs& buffer : buffers_) {
    reserve<Key>(exec, buffer.keys, "kodet::sort::keys", size);
    reserve<std::uint32_t>(exec, buffer.values, "kodet::sort::values", size);
  }
  return {slice(buffers_[0].keys, 0, size), slice(buffers_[0].values, 0, size)};
}

template <class Exec, class Key>
typename PairSorter<Exec, Key>::Pairs PairSorter<Exec, Key>::sort(Exec const& exec, int bits) {
  int const result = size_ > 1 && bits > 0 ? radix_sort(exec, buffers_, scratch_, size_, bits) : 0;
  return {slice(buffers_[result].keys, 0, size_), slice(buffers_[result].values, 0, size_)};
}

#define KODET_INSTANTIATE(Exec)                   \
  template class PairSorter<Exec, std::uint32_t>; \
  template class PairSorter<Exec, std::uint64_t>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
