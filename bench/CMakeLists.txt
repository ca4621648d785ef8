find_package(benchmark REQUIRED)

kodet_add_program(kodet_bench USES io
  KERNELS main.cpp pdf.cpp photons.cpp rays.cpp seeding.cpp tomo.cpp tomo_preparation.cpp viewer.cpp
  HOST detectors.cpp
  LIBRARIES benchmark::benchmark)

add_library(kodet_kernel_clock MODULE kernel_clock.cpp)
_kodet_compile_options(kodet_kernel_clock)
set_target_properties(kodet_kernel_clock PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:kodet_bench>)

find_package(embree 3 QUIET)
if(embree_FOUND)
  kodet_add_sources(kodet_bench HOST embree_scene.cpp LIBRARIES embree)
  set_source_files_properties(rays.cpp PROPERTIES COMPILE_DEFINITIONS KODET_BENCH_EMBREE)
else()
  message(STATUS "kodet: no Embree 3, so the ray benchmarks have no peer")
endif()

# Each case once and small, so that none rots: on the peers' inputs where they exist, and on the examples.
if(KODET_BUILD_TESTS)
  add_test(NAME benchmarks COMMAND kodet_bench --small WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  add_test(NAME benchmarks_on_examples COMMAND kodet_bench --small WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(benchmarks PROPERTIES ENVIRONMENT KODET_REFERENCE=${KODET_SHARED_DIR}/reference)
  set_tests_properties(benchmarks_on_examples PROPERTIES ENVIRONMENT KODET_REFERENCE=no-such-folder)
endif()
