# For pip's build, as in scripts/build: the Kokkos that Kokkos_ROOT names, or else Debian's, built here.

if(NOT Kokkos_ROOT AND NOT Kokkos_DIR AND NOT DEFINED ENV{Kokkos_ROOT} AND NOT DEFINED ENV{Kokkos_DIR})
  if(NOT EXISTS /etc/debian_version)
    message(FATAL_ERROR "Set Kokkos_ROOT to where Kokkos, with OpenMP, and Kokkos Kernels are installed")
  endif()
  set(Kokkos_ROOT ${PROJECT_BINARY_DIR}/kokkos)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/build-debian-kokkos ${Kokkos_ROOT} COMMAND_ERROR_IS_FATAL ANY)
endif()
