# A tracking code: it must get kodet::seeding with none of the other jobs, nor their libraries.
cmake_minimum_required(VERSION 3.25)
project(seeding_alone LANGUAGES CXX)

foreach(package CLI11 Eigen3 HDF5 KokkosKernels MPI PkgConfig PNG TIFF tomlplusplus ZLIB)
  set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON)
endforeach()

set(KODET_MODULES seeding)
if(KODET_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(kodet GIT_REPOSITORY ${KODET_GIT_URL} GIT_TAG ${KODET_GIT_TAG})
  FetchContent_MakeAvailable(kodet)
elseif(KODET_FOLDER)
  add_subdirectory(${KODET_FOLDER} kodet)
else()
  find_package(kodet REQUIRED COMPONENTS seeding)
endif()

foreach(module fft geometry io mpi)
  if(TARGET kodet::${module})
    message(FATAL_ERROR "kodet::seeding brought kodet::${module} with it")
  endif()
endforeach()

add_executable(seed_views ${EXAMPLES}/seeding/seed_views.cpp)
target_link_libraries(seed_views PRIVATE kodet::seeding)
enable_testing()
add_test(NAME seed_views COMMAND seed_views)
