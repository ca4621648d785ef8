find_package(GTest REQUIRED)

add_library(kodet_test_main OBJECT)
kodet_add_sources(kodet_test_main KERNELS support/main.cpp)
target_link_libraries(kodet_test_main PRIVATE kodet::backends GTest::gmock)

# kodet_add_test(<name> <arguments of kodet_add_program>) makes the program test_<name>.
function(kodet_add_test name)
  kodet_add_program(test_${name} ${ARGN})
  kodet_add_sources(test_${name} LIBRARIES GTest::gmock)
  target_link_libraries(test_${name} PRIVATE kodet_test_main kodet::backends)
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
endfunction()

# kodet_add_script_test(<name> <script>) runs a unittest file, with the program's path in $KODET.
# Those that need the peers' results look in $KODET_SHARED, and skip where that is missing.
set(KODET_SHARED_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH "Folder with reference/ and bin/compare")
find_program(KODET_TEST_PYTHON python3 HINTS /usr/bin DOC "A Python with numpy, scipy and h5py")
function(kodet_add_script_test name script)
  add_test(NAME ${name} COMMAND ${KODET_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
    "KODET=$<TARGET_FILE:kodet>;KODET_SHARED=${KODET_SHARED_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support")
endfunction()

add_subdirectory(core)
add_subdirectory(backends)
add_subdirectory(geometry)
add_subdirectory(photon)
add_subdirectory(daq)
add_subdirectory(pdf)
add_subdirectory(viewer)
add_subdirectory(cli)
add_subdirectory(io)
add_subdirectory(stored)
add_subdirectory(properties)
add_subdirectory(seeding)
add_subdirectory(tomo)
add_subdirectory(package)
if(TARGET kodet::mpi)
  add_subdirectory(mpi)
endif()
if(KODET_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
