#pragma once

#include <algorithm>

#include <kodet/backends/kokkos.hpp>

namespace kodet {

/// Counts Kokkos's allocations while it lives, for tests and benchmarks. It takes the allocation hooks of
/// Kokkos Tools, so there can be one at a time.
class AllocationWatch {
 public:
  AllocationWatch() : earlier_(Kokkos::Tools::Experimental::get_callbacks()) {
    count_ = bytes_ = peak_ = 0;
    Kokkos::Tools::Experimental::set_allocate_data_callback(allocated);
    Kokkos::Tools::Experimental::set_deallocate_data_callback(freed);
  }
  ~AllocationWatch() { Kokkos::Tools::Experimental::set_callbacks(earlier_); }
  AllocationWatch(AllocationWatch const&) = delete;
  AllocationWatch& operator=(AllocationWatch const&) = delete;

  std::int64_t count() const { return count_; }
  std::int64_t peak_bytes() const { return peak_; }

 private:
  static void allocated(Kokkos::Tools::SpaceHandle, char const*, void const*, std::uint64_t bytes) {
    // Kokkos reports one of no bytes for each launch of CUDA teams.
    if (bytes > 0) ++count_;
    bytes_ += static_cast<std::int64_t>(bytes);
    peak_ = std::max(peak_, bytes_);
  }
  static void freed(Kokkos::Tools::SpaceHandle, char const*, void const*, std::uint64_t bytes) {
    bytes_ -= static_cast<std::int64_t>(bytes);
  }

  static inline std::int64_t count_ = 0, bytes_ = 0, peak_ = 0;
  Kokkos::Tools::Experimental::EventSet earlier_;
};

}  // namespace kodet
