kodet_add_module(photon
  KERNELS emitter.cpp photon_upload.cpp scene.cpp selection.cpp source.cpp transport.cpp
  HOST group_transport.cpp material.cpp optics_builder.cpp part_builder.cpp part_surfaces.cpp
    photon_arrays.cpp scene_description.cpp source_description.cpp surface.cpp)

if(KODET_HAS_CUDA)
  # Two ulp in a float's quotient or root are harmless here, and the exact forms cost calls and registers.
  # The search is compiled for two register limits; ptxas may not fuse operations, so that both round alike.
  set_source_files_properties(transport.cpp PROPERTIES
    COMPILE_OPTIONS "--prec-div=false;--prec-sqrt=false;-Xptxas;--fmad=false")
endif()
