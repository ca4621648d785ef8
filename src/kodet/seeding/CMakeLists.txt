kodet_add_module(seeding
  KERNELS confirmation.cpp counts.cpp dublets.cpp grid.cpp host_seeder.cpp parameters.cpp seed_list.cpp
          seeder.cpp selection.cpp triplets.cpp weights.cpp
  HOST cuts.cpp generator.cpp plan.cpp truth.cpp)

# Without fused multiply-add, every back end finds the same seeds, bit for bit.
target_compile_options(kodet_seeding PRIVATE -ffp-contract=off $<$<BOOL:${KODET_HAS_CUDA}>:--fmad=false>)
target_compile_options(kodet_seeding_host PRIVATE -ffp-contract=off)

# Most of nvcc's time goes on Kokkos's headers, so it gets the kernels as one file.
if(KODET_HAS_CUDA)
  set_target_properties(kodet_seeding PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
