#include <kodet/backends/crew_tasks.hpp>
#include <kodet/seeding/counts.hpp>

namespace kodet::seeding {
namespace {

/// `width` counts that are read at once.
template <int width>
struct alignas(4 * width) Packet {
  std::uint32_t counts[width];
};

/// Each item takes many packets and sums them in registers: every `stride`-th one in a stretch of its own.
template <int width>
struct CountDublets {
  using value_type = DubletCounts;

  std::uint32_t const *bottoms, *tops;
  std::int64_t size;
  std::int64_t spacing, stride, reach;

  KODET_FUNCTION void operator()(std::int64_t item, DubletCounts& total) const {
    DubletCounts sum;
    auto const add = [&](std::uint32_t bottom, std::uint32_t top) {
      std::uint64_t const candidates = std::uint64_t{bottom} * top;
      merge_counts(sum, DubletCounts{bottom, top, candidates, candidates, bottom, top});
    };
    std::int64_t const packets = size / width, end = kodet::min(item * spacing + reach, packets);
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
    for (std::int64_t i = item * spacing; i < end; i += stride) {
      Packet<width> const b = reinterpret_cast<Packet<width> const*>(bottoms)[i];
      Packet<width> const t = reinterpret_cast<Packet<width> const*>(tops)[i];
      for (int k = 0; k < width; ++k) add(b.counts[k], t.counts[k]);
    }
    if (item == 0) {
      for (std::int64_t i = packets * width; i < size; ++i) add(bottoms[i], tops[i]);
    }
    merge_counts(total, sum);
  }

  KODET_FUNCTION void init(DubletCounts& total) const { total = {}; }

  template <class Counts>
  KODET_FUNCTION void join(Counts& total, Counts const& part) const {
    merge_counts(total, part);
  }
};

template <int width, class Exec>
DubletCounts reduce_counts(Exec const& exec, std::uint32_t const* bottoms, std::uint32_t const* tops,
                           std::int64_t size) {
  std::int64_t const packets = kodet::max<std::int64_t>(size / width, 1);
  // On a GPU, three blocks of 256 threads fit each multiprocessor's registers at once.
  std::int64_t const items =
      kodet::min<std::int64_t>(packets, is_gpu<Exec> ? exec.concurrency() / 8 * 3 : exec.concurrency());
  std::int64_t const share = divide_up(packets, items);
  // A GPU's threads read side by side, and a CPU's one after another.
  auto const count = is_gpu<Exec> ? CountDublets<width>{bottoms, tops, size, 1, items, packets}
                                  : CountDublets<width>{bottoms, tops, size, share, 1, share};
  DubletCounts total;
  Kokkos::parallel_reduce("kodet::seeding::count_dublets", crew::light_range(exec, items), count, total);
  return total;
}

}  // namespace

template <class Exec>
DubletCounts count_dublets(Exec const& exec, Array<std::uint32_t const, Exec> const& bottoms,
                           Array<std::uint32_t const, Exec> const& tops) {
  if (bottoms.size() != tops.size()) {
    throw InputError("there are ", bottoms.size(), " counts of bottoms but ", tops.size(), " of tops");
  }
  auto const size = static_cast<std::int64_t>(bottoms.size());
  auto const addresses =
      reinterpret_cast<std::uintptr_t>(bottoms.data()) | reinterpret_cast<std::uintptr_t>(tops.data());
  if (is_gpu<Exec> && addresses % sizeof(Packet<4>) == 0)
    return reduce_counts<4>(exec, bottoms.data(), tops.data(), size);
  return reduce_counts<1>(exec, bottoms.data(), tops.data(), size);
}

#define KODET_INSTANTIATE_COUNTS(Exec)                                                      \
  template DubletCounts count_dublets(Exec const&, Array<std::uint32_t const, Exec> const&, \
                                      Array<std::uint32_t const, Exec> const&);
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE_COUNTS)

}  // namespace kodet::seeding
