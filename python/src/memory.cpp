#include "memory.hpp"

#include <algorithm>
#include <map>

#include <malloc.h>

#include <kodet/backends/stack.hpp>
#include <kodet/backends/transfer.hpp>

#include "worker.hpp"

namespace kodet::python {
namespace {

using Device = Kokkos::DefaultExecutionSpace;
using DeviceBytes = Array<std::byte, Device>;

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
    HostRuns const runs{from.start, from.bytes, from.pitch};
    std::size_t const total = from.bytes * from.count;
    return where == host ? runs.gather(0, total, bytes) : copy_from_host(Device(), runs, total, bytes);
  }
  if (where != host) return within_device(Device(), from, bytes);
  for (std::size_t run = 0; run < from.count; ++run)
    copy_to_host(Device(), static_cast<std::byte const*>(from.start) + run * from.pitch, from.bytes,
                 bytes + run * from.bytes);
}

std::byte* Buffer::grow(std::size_t bytes) {
  if (size_ + bytes > capacity_) {
    std::size_t const capacity = std::max(size_ + bytes, 2 * size_);
    if (where_ == host) {
      // A system that overcommits would grant more than it has, and kill the process much later.
      if (size_ + bytes > host_memory_bytes()) throw std::bad_alloc();
      std::byte* const old = memory_.release();
      void* const moved = std::realloc(old, capacity);
      memory_ = {static_cast<std::byte*>(moved != nullptr ? moved : old), std::free};
      if (moved == nullptr) throw std::bad_alloc();
      // Advice for only part of a mapping would split it, and realloc could then no longer move it without a
      // copy.
      ask_for_huge_pages(moved, malloc_usable_size(moved));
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
