kodet_add_test(properties USES daq seeding tomo
  KERNELS rays_test.cpp shared_scene_test.cpp
  HOST projectors_test.cpp seeds_test.cpp transport_test.cpp)
