kodet_add_module(photon USES geometry
  KERNELS photon_upload.cpp scene.cpp selection.cpp source.cpp transport.cpp
  HOST material.cpp optics_builder.cpp photon_arrays.cpp scene_description.cpp source_description.cpp surface.cpp)
