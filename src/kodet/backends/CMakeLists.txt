kodet_add_module(backends KERNELS backend.cpp sort.cpp transfer.cpp)
target_link_libraries(kodet_backends PUBLIC Kokkos::kokkos)

if(NOT "fft" IN_LIST kodet_modules)
  return()
endif()

# A module of its own, and linked as needed, so that only programs that transform load FFTW and cuFFT.
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW3F REQUIRED IMPORTED_TARGET GLOBAL fftw3f)
kodet_add_module(fft KERNELS fft.cpp LIBRARIES PkgConfig::FFTW3F)
if(KODET_HAS_CUDA)
  target_link_libraries(kodet_fft PRIVATE CUDA::cufft)
endif()
target_link_options(kodet_fft INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
