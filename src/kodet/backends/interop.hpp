#pragma once

#include <kodet/backends/kokkos.hpp>

// What other GPU libraries in the process must know, to share arrays with kodet.
namespace kodet {

/// Throws if the build is for a GPU and there is none, which Kokkos::initialize would answer with an abort.
inline void require_device() {
#ifdef KOKKOS_ENABLE_CUDA
  int count = 0;
  if (cudaError_t const status = cudaGetDeviceCount(&count); status != cudaSuccess)
    throw std::runtime_error(text("this kodet is built for CUDA, but ", cudaGetErrorString(status)));
#endif
}

/// The number of an instance's GPU, and the handle of its stream; both are 0 for a CPU.
inline std::pair<int, std::uintptr_t> device_and_stream(Kokkos::OpenMP const&) { return {}; }

#ifdef KOKKOS_ENABLE_CUDA
inline std::pair<int, std::uintptr_t> device_and_stream(Kokkos::Cuda const& exec) {
  return {exec.cuda_device(), reinterpret_cast<std::uintptr_t>(exec.cuda_stream())};
}
#endif

}  // namespace kodet
