#include <cstring>
#include <mutex>

#include <kodet/backends/transfer.hpp>
#include <kodet/core/blocks.hpp>

namespace kodet {
namespace {

/// Fewer bytes than this are not worth the threads, nor the locking of pages.
constexpr std::size_t least_for_threads = 2 << 20;

/// The process's two blocks, for one copy at a time.
template <class Exec>
class LockedBlocks {
 public:
  static constexpr std::size_t bytes = 16 << 20;

  LockedBlocks() {
    if (memory() != nullptr) return;
    memory() = Kokkos::kokkos_malloc<PinnedSpace<Exec>>("kodet::transfer::blocks", 2 * bytes);
    Kokkos::push_finalize_hook([] { Kokkos::kokkos_free<PinnedSpace<Exec>>(memory()); });
  }

  /// For the bytes from `first` of a copy.
  HostSpan<std::byte> at(std::size_t first, std::size_t total) const {
    return HostSpan<std::byte>(static_cast<std::byte*>(memory()) + first / bytes % 2 * bytes,
                               kodet::min(total - first, +bytes));
  }

 private:
  static void*& memory() {
    static void* shared = nullptr;
    return shared;
  }

  static inline std::mutex mutex;
  std::scoped_lock<std::mutex> lock_{mutex};
};

}  // namespace

void HostRuns::gather(std::size_t first, std::size_t end, std::byte* to) const {
  auto const copy_stretch = [&](std::size_t begin, std::size_t stop) {
    for (std::size_t at = begin, length = 0; at < stop; at += length) {
      std::size_t const offset = at % bytes;
      length = kodet::min(bytes - offset, stop - at);
      std::memcpy(to + (at - first), static_cast<std::byte const*>(start) + at / bytes * pitch + offset,
                  length);
    }
  };
  if (end - first < least_for_threads) return copy_stretch(first, end);
  constexpr std::size_t piece = 1 << 17;
  Kokkos::parallel_for(
      "kodet::transfer::copy", Range<Kokkos::OpenMP>(0, divide_up(end - first, piece)),
      [&](std::size_t i) { copy_stretch(first + i * piece, kodet::min(first + (i + 1) * piece, end)); });
}

void map_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t page = 4096;
  for_each_in_blocks(bytes / page, 1024,
                     [=](std::size_t i) { static_cast<std::byte*>(memory)[i * page] = {}; });
}

template <class Exec>
void copy_from_host(Exec const& exec, HostRuns const& from, std::size_t total, void* to) {
  auto const send = [&](void const* block, std::size_t first, std::size_t bytes) {
    Kokkos::deep_copy(exec, Array<std::byte, Exec>(static_cast<std::byte*>(to) + first, bytes),
                      HostSpan<std::byte const>(static_cast<std::byte const*>(block), bytes));
  };
  if constexpr (!is_gpu<Exec>) {
    exec.fence();
    from.gather(0, total, static_cast<std::byte*>(to));
  } else if (total < least_for_threads && total <= from.bytes) {
    send(from.start, 0, total);
    exec.fence();
  } else {
    LockedBlocks<Exec> const blocks;
    for (std::size_t first = 0; first < total; first += blocks.bytes) {
      auto const block = blocks.at(first, total);
      from.gather(first, first + block.size(), block.data());
      exec.fence();
      send(block.data(), first, block.size());
    }
    exec.fence();
  }
}

template <class Exec>
void copy_to_host(Exec const& exec, void const* from, std::size_t total, void* to) {
  auto* const target = static_cast<std::byte*>(to);
  auto const fetch = [&](HostSpan<std::byte> const& block, std::size_t first) {
    Kokkos::deep_copy(
        exec, block, Array<std::byte const, Exec>(static_cast<std::byte const*>(from) + first, block.size()));
  };
  if constexpr (!is_gpu<Exec>) {
    copy_from_host(exec, {from, total}, total, to);
  } else if (total < least_for_threads) {
    fetch(HostSpan<std::byte>(target, total), 0);
    exec.fence();
  } else {
    LockedBlocks<Exec> const blocks;
    fetch(blocks.at(0, total), 0);
    // New pages are mapped while the kernels that make their values still run.
    if (total > blocks.bytes) map_pages(target, total);
    for (std::size_t first = 0; first < total; first += blocks.bytes) {
      exec.fence();
      if (std::size_t const next = first + blocks.bytes; next < total) fetch(blocks.at(next, total), next);
      auto const block = blocks.at(first, total);
      HostRuns{block.data(), block.size()}.gather(0, block.size(), target + first);
    }
  }
}

#define KODET_INSTANTIATE(Exec)                                                   \
  template void copy_from_host(Exec const&, HostRuns const&, std::size_t, void*); \
  template void copy_to_host(Exec const&, void const*, std::size_t, void*);
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)
#undef KODET_INSTANTIATE

}  // namespace kodet
