find_package(KokkosKernels REQUIRED HINTS ${Kokkos_DIR}/../KokkosKernels)
find_package(Eigen3 REQUIRED NO_MODULE)

kodet_add_module(tomo
  KERNELS backproject.cpp checks.cpp chunks.cpp filter.cpp flat_field.cpp gridding.cpp host.cpp iterative.cpp
          paganin.cpp prepare.cpp project.cpp reconstruct.cpp
  HOST angles.cpp center.cpp geometry.cpp options.cpp single_slice.cpp
  LIBRARIES $<BUILD_INTERFACE:Eigen3::Eigen>)
target_link_libraries(kodet_tomo PRIVATE Kokkos::kokkoskernels)

# Most of nvcc's time goes on Kokkos's headers, so it gets the kernels in a few files.
if(KODET_HAS_CUDA)
  set_target_properties(kodet_tomo PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 4)
endif()
