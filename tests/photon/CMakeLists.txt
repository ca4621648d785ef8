kodet_add_test(photon USES daq HOST
  boundary_test.cpp bulk_test.cpp crowded_test.cpp fresnel_test.cpp geant4_surface_test.cpp particle_test.cpp
  run_test.cpp surface_test.cpp volume_test.cpp watertight_test.cpp weights_test.cpp)
kodet_add_test(agreement USES pdf HOST agreement_test.cpp)
