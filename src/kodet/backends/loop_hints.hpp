#pragma once

#define KODET_PRAGMA(words) _Pragma(#words)

#ifdef __CUDA_ARCH__
/// Unrolls the next loop COUNT times on a GPU.
#define KODET_GPU_UNROLL(COUNT) KODET_PRAGMA(unroll COUNT)
#define KODET_CPU_VECTORIZE
#else
#define KODET_GPU_UNROLL(COUNT)
/// Gives the next loop's iterations to a CPU's vector lanes.
#define KODET_CPU_VECTORIZE KODET_PRAGMA(omp simd)
#endif
