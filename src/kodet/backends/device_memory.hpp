#pragma once

#include <limits>

#include <kodet/backends/kokkos.hpp>

namespace kodet {

/// The bytes that are free in a GPU's own memory; no limit for a back end that uses the host's.
template <class Exec>
std::size_t free_device_bytes(Exec const& /*exec*/) {
  std::size_t free = std::numeric_limits<std::size_t>::max();
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (is_gpu<Exec>) {
    std::size_t total = 0;
    cudaError_t const status = cudaMemGetInfo(&free, &total);
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  }
#endif
  return free;
}

}  // namespace kodet
