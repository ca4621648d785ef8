kodet_add_module(backends USES core KERNELS backend.cpp sort.cpp)
target_link_libraries(kodet_backends PUBLIC Kokkos::kokkos)
