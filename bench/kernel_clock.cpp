// A Kokkos tool that prints the time that a program spent in kernels. Kokkos waits for each when it is
// loaded.
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>

namespace {

std::atomic<std::uint64_t> nanoseconds = 0;

std::uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

// Kokkos hands a kernel's number back at its end, so that can be the time of its start.
extern "C" {
void kokkosp_begin_parallel_for(char const*, std::uint32_t, std::uint64_t* start) { *start = now(); }
void kokkosp_begin_parallel_reduce(char const*, std::uint32_t, std::uint64_t* start) { *start = now(); }
void kokkosp_begin_parallel_scan(char const*, std::uint32_t, std::uint64_t* start) { *start = now(); }
void kokkosp_end_parallel_for(std::uint64_t start) { nanoseconds += now() - start; }
void kokkosp_end_parallel_reduce(std::uint64_t start) { nanoseconds += now() - start; }
void kokkosp_end_parallel_scan(std::uint64_t start) { nanoseconds += now() - start; }
void kokkosp_finalize_library() {
  std::fprintf(stderr, "seconds in kernels: %f\n", 1e-9 * static_cast<double>(nanoseconds));
}
}
