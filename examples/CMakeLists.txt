# A project of its own: copy this folder anywhere, and give it an installed kodet or kodet's git URL.
cmake_minimum_required(VERSION 3.25)
project(kodet_examples LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

if(KODET_GIT_URL)
  include(FetchContent)
  set(KODET_GIT_TAG main CACHE STRING "The branch, tag or commit of kodet")
  FetchContent_Declare(kodet GIT_REPOSITORY ${KODET_GIT_URL} GIT_TAG ${KODET_GIT_TAG})
  FetchContent_MakeAvailable(kodet)
elseif(NOT TARGET kodet::core)
  find_package(kodet 0.1 REQUIRED)
endif()
enable_testing()

# Builds and tests one source file. It passes if it ends well.
function(add_example source module)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE kodet::${module})
  add_test(NAME example_${name} COMMAND example_${name} ${ARGN})
endfunction()

add_example(detector/simulate.cpp daq)
add_example(detector/own_kernel.cpp geometry)
add_example(seeding/seed_views.cpp seeding)
add_example(seeding/make_event.cpp io points.csv 10)
add_example(tomo/reconstruct.cpp tomo)

set_tests_properties(example_simulate PROPERTIES PASS_REGULAR_EXPRESSION "channel 1: [0-9]+ pulses")
set_tests_properties(example_own_kernel PROPERTIES PASS_REGULAR_EXPRESSION "covers 0\\.04 .*agrees on 10000 ")
set_tests_properties(example_seed_views PROPERTIES PASS_REGULAR_EXPRESSION "[1-9][0-9]* seeds")
set_tests_properties(example_reconstruct PROPERTIES PASS_REGULAR_EXPRESSION "middle is 0\\.02 ")
