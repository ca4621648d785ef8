# The package is complete in ${PROJECT_BINARY_DIR}/python, and pip installs the component "python".

if(NOT SKBUILD AND NOT Python_EXECUTABLE AND KODET_TEST_PYTHON)
  set(Python_EXECUTABLE ${KODET_TEST_PYTHON})
endif()
find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  find_package(nanobind 3 CONFIG QUIET HINTS ${PROJECT_SOURCE_DIR}/build/nanobind ${Python_SITELIB})
endif()
if(NOT nanobind_FOUND)
  if(SKBUILD)
    message(FATAL_ERROR "The Python module needs nanobind 3, and the headers of Python 3.11 or newer")
  endif()
  message(STATUS "kodet: no Python module, for lack of nanobind 3 or Python's headers")
  return()
endif()
find_package(tomlplusplus REQUIRED)

# What sees Kokkos is a library of its own, so that nvcc sees nothing of Python.
add_library(kodet_python_engines STATIC)
_kodet_compile_options(kodet_python_engines)
target_link_libraries(kodet_python_engines PRIVATE kodet::io)
kodet_add_sources(kodet_python_engines
  KERNELS src/memory.cpp src/seeding_engine.cpp src/session.cpp
  HOST src/worker.cpp)
if(KODET_HAS_CUDA)
  set_target_properties(kodet_python_engines PROPERTIES UNITY_BUILD ON)
endif()

nanobind_add_module(kodet_python NB_SUPPRESS_WARNINGS PROTECT_STACK
  src/analysis.cpp src/arrays.cpp src/call.cpp src/light.cpp src/module.cpp src/options.cpp src/scans.cpp
  src/scene.cpp src/seeding.cpp src/simulation.cpp src/tomo.cpp src/tree.cpp src/viewer.cpp)
_kodet_compile_options(kodet_python)
target_link_libraries(kodet_python PRIVATE $<LINK_ONLY:kodet_python_engines> HDF5::HDF5 tomlplusplus::tomlplusplus)
# Another module's Kokkos must not meet ours.
target_link_options(kodet_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${PROJECT_BINARY_DIR}/python/kodet)
set_target_properties(kodet_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  # As one file it compiles in a third of the time; a developer's tree keeps the files apart, for clang-tidy.
  set_target_properties(kodet_python PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  install(TARGETS kodet_python LIBRARY DESTINATION kodet COMPONENT python)
  return()
endif()

file(MAKE_DIRECTORY ${package})
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/kodet kodet/*.py kodet/*.pyi)
foreach(entry ${entries} gdml tomo py.typed)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/kodet/${entry} ${package}/${entry} SYMBOLIC)
endforeach()

if(KODET_BUILD_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/python ${PROJECT_BINARY_DIR}/tests/python)
endif()
if(KODET_BUILD_BENCHMARKS)
  kodet_add_program(kodet_python_floor USES io KERNELS ${PROJECT_SOURCE_DIR}/bench/python_floor.cpp)
  add_test(NAME python_width COMMAND Python::Interpreter -B ${PROJECT_SOURCE_DIR}/bench/python_width.py
    $<TARGET_FILE:kodet_python_floor> --tiny --seconds 0)
  set_tests_properties(python_width PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
