#pragma once

#include <kodet/backends/kokkos.hpp>

namespace kodet {

#ifdef KOKKOS_ENABLE_CUDA
/// Host memory that `Exec` can copy to and from while its kernels run.
template <class Exec>
using PinnedSpace = std::conditional_t<is_gpu<Exec>, Kokkos::CudaHostPinnedSpace, Kokkos::HostSpace>;

/// An instance whose work can overlap that of `exec`. For a CPU, which has no queue, that is `exec` itself.
inline Kokkos::Cuda another_stream(Kokkos::Cuda const& exec) {
  return Kokkos::Experimental::partition_space(exec, 1)[0];
}
#else
template <class Exec>
using PinnedSpace = Kokkos::HostSpace;
#endif

inline Kokkos::OpenMP another_stream(Kokkos::OpenMP const& exec) { return exec; }

}  // namespace kodet
