#include "memory.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include <malloc.h>
#include <sys/mman.h>

#include <kodet/backends/stack.hpp>
#include <kodet/backends/streams.hpp>

#include "worker.hpp"

namespace kodet::python {
namespace {

using Device = Kokkos::DefaultExecutionSpace;
using DeviceBytes = Array<std::byte, Device>;

constexpr std::size_t page = 4096;
constexpr std::size_t block_bytes = 16 << 20;
constexpr std::size_t least_for_threads = 2 << 20;

/// Copies the bytes from `first` up to `end` of the runs, which are on the host.
void gather(Runs const& from, std::size_t first, std::size_t end, std::byte* to) {
  auto const copy_stretch = [&](std::size_t begin, std::size_t stop) {
    for (std::size_t at = begin, length = 0; at < stop; at += length) {
      std::size_t const offset = at % from.bytes;
      length = std::min(from.bytes - offset, stop - at);
      std::memcpy(to + (at - first),
                  static_cast<std::byte const*>(from.start) + at / from.bytes * from.pitch + offset, length);
    }
  };
  if (end - first < least_for_threads) return copy_stretch(first, end);
  constexpr std::size_t piece = 1 << 17;
  Kokkos::parallel_for(
      "kodet::python::copy", Range<Kokkos::OpenMP>(0, divide_up(end - first, piece)),
      [&](std::size_t i) { copy_stretch(first + i * piece, std::min(first + (i + 1) * piece, end)); });
}

/// One of two page-locked blocks: the bus moves one while the host's threads work on the other.
HostSpan<std::byte> pinned_block(std::size_t turn, std::size_t bytes) {
  static Kokkos::View<std::byte*, PinnedSpace<Device>> blocks;
  if (blocks.size() == 0) {
    blocks = decltype(blocks)(Kokkos::view_alloc(Kokkos::WithoutInitializing, "kodet::python::pinned"),
                              2 * block_bytes);
    Kokkos::push_finalize_hook([] { blocks = {}; });
  }
  return HostSpan<std::byte>(blocks.data() + turn % 2 * block_bytes, bytes);
}

void to_device(Device const& exec, Runs const& from, std::byte* to) {
  std::size_t const total = from.bytes * from.count;
  exec.fence();
  for (std::size_t first = 0; first < total; first += block_bytes) {
    auto const block = pinned_block(first / block_bytes, std::min(block_bytes, total - first));
    gather(from, first, first + block.size(), block.data());
    exec.fence();
    Kokkos::deep_copy(exec, DeviceBytes(to + first, block.size()), block);
  }
  exec.fence();
}

void to_host(Device const& exec, std::byte const* from, std::size_t total, std::byte* to) {
  auto const fetch = [&](std::size_t first) {
    auto block = pinned_block(first / block_bytes, std::min(block_bytes, total - first));
    Kokkos::deep_copy(exec, block, Array<std::byte const, Device>(from + first, block.size()));
    return block;
  };
  auto next = fetch(0);
  // New pages are mapped while the kernels that make their values still run.
  if (total > block_bytes) {
    Kokkos::parallel_for("kodet::python::touch", Range<Kokkos::OpenMP>(0, total / page),
                         [=](std::size_t i) { to[i * page] = {}; });
  }
  for (std::size_t first = 0; first < total; first += block_bytes) {
    auto const block = next;
    exec.fence();
    if (first + block_bytes < total) next = fetch(first + block_bytes);
    gather({host, block.data(), block.size()}, 0, block.size(), to + first);
  }
}

struct GatherWords {
  std::uint16_t const* from;
  std::uint16_t* to;
  std::size_t words, pitch;

  KOKKOS_FUNCTION void operator()(int, int run, int word) const {
    to[run * words + word] = from[run * pitch + word];
  }
};

void within_device(Device const& exec, Runs const& from, std::byte* to) {
  if (from.count == 1) {
    Kokkos::deep_copy(exec, DeviceBytes(to, from.bytes),
                      Array<std::byte const, Device>(static_cast<std::byte const*>(from.start), from.bytes));
  } else {
    for_each_pixel(exec, "kodet::python::gather", 1, from.count, from.bytes / 2,
                   GatherWords{static_cast<std::uint16_t const*>(from.start),
                               reinterpret_cast<std::uint16_t*>(to), from.bytes / 2, from.pitch / 2});
  }
}

/// The first touch of so many small pages would take longer than the work that fills them.
void ask_for_huge_pages(void* memory) {
  std::size_t const lead = reinterpret_cast<std::uintptr_t>(memory) % page;
  // Advice for only part of a mapping would split it, and realloc could then no longer move it without a
  // copy.
  if (std::size_t const bytes = malloc_usable_size(memory); bytes >= 4 << 20)
    madvise(static_cast<std::byte*>(memory) - lead, lead + bytes, MADV_HUGEPAGE);
}

/// Keeps the last few blocks that were given back, since the GPU's allocator takes longer than a small job.
class DevicePool {
 public:
  DevicePool() {
    Kokkos::push_finalize_hook([this] { trim(0); });
  }

  std::byte* take(std::size_t bytes) {
    auto const fit = std::ranges::find_if(
        spare_, [&](void* block) { return sizes_[block] >= bytes && sizes_[block] / 2 <= bytes; });
    void* block = nullptr;
    if (fit != spare_.end()) {
      block = *fit;
      spare_.erase(fit);
      spare_bytes_ -= sizes_[block];
    } else {
      std::size_t const room = bytes + bytes / 8;
      block = Kokkos::kokkos_malloc<Device::memory_space>("kodet::python::buffer", room);
      sizes_[block] = room;
    }
    return static_cast<std::byte*>(block);
  }

  void give_back(void* block) {
    // This waits for the whole GPU, and so for whatever another library still does with the memory.
    Kokkos::fence();
    spare_.push_back(block);
    spare_bytes_ += sizes_[block];
    trim(16);
  }

 private:
  void trim(std::size_t blocks) {
    for (; spare_.size() > blocks || spare_bytes_ > 256 << 20; spare_.erase(spare_.begin())) {
      spare_bytes_ -= sizes_.extract(spare_.front()).mapped();
      Kokkos::kokkos_free<Device::memory_space>(spare_.front());
    }
  }

  std::map<void*, std::size_t> sizes_;
  std::vector<void*> spare_;
  std::size_t spare_bytes_ = 0;
};

DevicePool& device_pool() {
  static DevicePool pool;
  return pool;
}

void free_on_device(void* memory) {
  release_later([memory] { device_pool().give_back(memory); });
}

}  // namespace

void copy_runs(Runs const& from, Backend where, void* to) {
  auto* const bytes = static_cast<std::byte*>(to);
  if (from.bytes * from.count == 0) return;
  if (from.where == host) {
    return where == host ? gather(from, 0, from.bytes * from.count, bytes) : to_device(Device(), from, bytes);
  }
  if (where != host) return within_device(Device(), from, bytes);
  for (std::size_t run = 0; run < from.count; ++run)
    to_host(Device(), static_cast<std::byte const*>(from.start) + run * from.pitch, from.bytes,
            bytes + run * from.bytes);
}

std::byte* Buffer::grow(std::size_t bytes) {
  if (size_ + bytes > capacity_) {
    std::size_t const capacity = std::max(size_ + bytes, 2 * size_);
    if (where_ == host) {
      std::byte* const old = memory_.release();
      void* const moved = std::realloc(old, capacity);
      memory_ = {static_cast<std::byte*>(moved != nullptr ? moved : old), std::free};
      if (moved == nullptr) throw std::bad_alloc();
      ask_for_huge_pages(moved);
    } else {
      decltype(memory_) larger(device_pool().take(capacity), free_on_device);
      copy_runs({where_, data(), size_}, where_, larger.get());
      // The worker is here, so the old memory need not wait for the job's end.
      if (memory_) device_pool().give_back(memory_.release());
      memory_ = std::move(larger);
    }
    capacity_ = capacity;
  }
  return data() + std::exchange(size_, size_ + bytes);
}

}  // namespace kodet::python
