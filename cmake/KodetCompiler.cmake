# kodet needs GCC 16, but a CUDA build needs a GCC that nvcc takes.

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  return()
endif()

function(_kodet_refuse_compiler need)
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is GCC ${CMAKE_CXX_COMPILER_VERSION}, but kodet needs ${need}. "
    "Name it in the environment variable CXX, and start with an empty build folder.")
endfunction()

if(NOT KODET_HAS_CUDA)
  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    _kodet_refuse_compiler("GCC 16")
  endif()
elseif(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12
    OR (CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16 AND CUDAToolkit_VERSION VERSION_LESS 13.4))
  # Kokkos would give the kernels to its own compiler, and one program would have two standard libraries.
  _kodet_refuse_compiler("one of GCC 12 to 15 for CUDA: the one that built Kokkos (${Kokkos_CXX_COMPILER})")
endif()
