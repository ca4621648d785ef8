#include <limits>

#include <kodet/backends/host_sort.hpp>
#include <kodet/backends/sort.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cub/device/device_radix_sort.cuh>
#endif

namespace kodet {
namespace {

// Each overload sorts buffers[0], using buffers[1], and returns which of them holds the result.

template <class Pairs>
int radix_sort(Kokkos::OpenMP const& exec, Pairs* buffers, Array<std::uint32_t, Kokkos::OpenMP>& /*scratch*/,
               std::int64_t size, int bits) {
  using Key = typename decltype(Pairs::keys)::value_type;
  exec.fence();
  return detail::HostSort<Key>({buffers[0].keys.data(), buffers[0].values.data()},
                               {buffers[1].keys.data(), buffers[1].values.data()})
      .run(exec, size, bits);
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
