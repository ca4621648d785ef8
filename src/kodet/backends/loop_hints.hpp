#pragma once

#define KODET_PRAGMA(words) _Pragma(#words)

#ifdef __CUDA_ARCH__
/// Unrolls the next loop COUNT times on a GPU.
#define KODET_GPU_UNROLL(COUNT) KODET_PRAGMA(unroll COUNT)
#else
#define KODET_GPU_UNROLL(COUNT)
#endif
