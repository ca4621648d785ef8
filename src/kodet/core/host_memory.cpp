#include <algorithm>
#include <cstdint>
#include <fstream>

#include <sys/mman.h>
#include <unistd.h>

#include <kodet/core/host_memory.hpp>

namespace kodet {

std::size_t host_memory_bytes() {
  static std::size_t const bytes = [] {
    std::size_t const machine = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    std::size_t limit = 0;
    return std::ifstream("/sys/fs/cgroup/memory.max") >> limit ? std::min(machine, limit) : machine;
  }();
  return bytes;
}

void ask_for_huge_pages([[maybe_unused]] void* memory, std::size_t bytes) {
  if (bytes < 4 << 20) return;
#ifdef MADV_HUGEPAGE
  std::size_t const lead = reinterpret_cast<std::uintptr_t>(memory) % sysconf(_SC_PAGESIZE);
  madvise(static_cast<std::byte*>(memory) - lead, lead + bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace kodet
