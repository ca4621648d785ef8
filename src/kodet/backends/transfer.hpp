#pragma once

#include <cstring>

#include <kodet/backends/streams.hpp>
#include <kodet/core/math.hpp>

namespace kodet {

/// Runs of `bytes` bytes in ordinary host memory, each `pitch` bytes after the last.
struct HostRuns {
  void const* start;
  std::size_t bytes;
  std::size_t pitch = 0;

  /// Copies their bytes from `first` up to `end`, with all threads if those are many.
  void gather(std::size_t first, std::size_t end, std::byte* to) const {
    auto const copy_stretch = [&](std::size_t begin, std::size_t stop) {
      for (std::size_t at = begin, length = 0; at < stop; at += length) {
        std::size_t const offset = at % bytes;
        length = kodet::min(bytes - offset, stop - at);
        std::memcpy(to + (at - first), static_cast<std::byte const*>(start) + at / bytes * pitch + offset,
                    length);
      }
    };
    constexpr std::size_t least_for_threads = 2 << 20;
    if (end - first < least_for_threads) return copy_stretch(first, end);
    constexpr std::size_t piece = 1 << 17;
    Kokkos::parallel_for(
        "kodet::transfer::copy", Range<Kokkos::OpenMP>(0, divide_up(end - first, piece)),
        [&](std::size_t i) { copy_stretch(first + i * piece, kodet::min(first + (i + 1) * piece, end)); });
  }
};

/// Moves bytes between ordinary host memory and a GPU, through two page-locked blocks: the bus moves one
/// while the host's threads work on the other. Each call waits for its copy.
template <class Exec>
class Transfer {
 public:
  void to_device(Exec const& exec, HostRuns const& from, std::size_t total, std::byte* to) {
    exec.fence();
    for (std::size_t first = 0; first < total; first += block_bytes) {
      auto const block = block_for(first, total);
      from.gather(first, first + block.size(), block.data());
      exec.fence();
      Kokkos::deep_copy(exec, Array<std::byte, Exec>(to + first, block.size()), block);
    }
    exec.fence();
  }

  void to_host(Exec const& exec, std::byte const* from, std::size_t total, std::byte* to) {
    auto const fetch = [&](std::size_t first) {
      auto block = block_for(first, total);
      Kokkos::deep_copy(exec, block, Array<std::byte const, Exec>(from + first, block.size()));
      return block;
    };
    auto next = fetch(0);
    // New pages are mapped while the kernels that make their values still run.
    constexpr std::size_t page = 4096;
    if (total > block_bytes) {
      Kokkos::parallel_for("kodet::transfer::touch", Range<Kokkos::OpenMP>(0, total / page),
                           [=](std::size_t i) { to[i * page] = {}; });
    }
    for (std::size_t first = 0; first < total; first += block_bytes) {
      auto const block = next;
      exec.fence();
      if (first + block_bytes < total) next = fetch(first + block_bytes);
      HostRuns{block.data(), block.size()}.gather(0, block.size(), to + first);
    }
  }

 private:
  static constexpr std::size_t block_bytes = 16 << 20;

  HostSpan<std::byte> block_for(std::size_t first, std::size_t total) {
    if (blocks_.size() == 0) {
      blocks_ = decltype(blocks_)(Kokkos::view_alloc(Kokkos::WithoutInitializing, "kodet::transfer::blocks"),
                                  2 * block_bytes);
    }
    return HostSpan<std::byte>(blocks_.data() + first / block_bytes % 2 * block_bytes,
                               kodet::min(total - first, std::size_t{block_bytes}));
  }

  Kokkos::View<std::byte*, PinnedSpace<Exec>> blocks_;
};

}  // namespace kodet
