#pragma once

// These mark code for host and device without including Kokkos, so that host-only sources can share it.
#ifdef __CUDACC__
#define KODET_HOST_DEVICE __host__ __device__
#else
#define KODET_HOST_DEVICE
#endif

#define KODET_FUNCTION KODET_HOST_DEVICE inline __attribute__((always_inline))

/// A rare path, kept out of its caller's registers.
#define KODET_COLD_FUNCTION KODET_HOST_DEVICE __attribute__((noinline))
