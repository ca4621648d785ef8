kodet_add_module(photon
  KERNELS emitter.cpp photon_upload.cpp scene.cpp selection.cpp source.cpp transport.cpp
  HOST material.cpp optics_builder.cpp part_builder.cpp part_builder.cpp photon_arrays.cpp scene_description.cpp source_description.cpp surface.cpp)

if(KODET_HAS_CUDA)
  # Two ulp in a float's quotient or root are harmless here, and the exact forms cost calls and registers.
  # The search is compiled for two register limits; ptxas may not fuse operations, so that both round alike.
  set_source_files_properties(transport.cpp PROPERTIES
    COMPILE_OPTIONS "--prec-div=false;--prec-sqrt=false;-Xptxas;--fmad=false")
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 does not see that a worker's state is read only after begin() has set it.
  set_property(SOURCE transport.cpp APPEND PROPERTY COMPILE_OPTIONS -Wno-maybe-uninitialized)
endif()
