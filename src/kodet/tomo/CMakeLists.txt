find_package(KokkosKernels REQUIRED HINTS ${Kokkos_DIR}/../KokkosKernels)

kodet_add_module(tomo
  KERNELS backproject.cpp chunks.cpp filter.cpp flat_field.cpp gridding.cpp host.cpp iterative.cpp
          paganin.cpp prepare.cpp project.cpp reconstruct.cpp
  HOST angles.cpp center.cpp geometry.cpp options.cpp)
target_link_libraries(kodet_tomo PRIVATE Kokkos::kokkoskernels)
