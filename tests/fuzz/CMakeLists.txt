# A project of its own, for Clang's libFuzzer; scripts/fuzz builds and runs it. The parsers need no Kokkos.
cmake_minimum_required(VERSION 4.4)
project(kodet_fuzz LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(OpenMP REQUIRED)
find_package(ZLIB REQUIRED)
find_package(tomlplusplus REQUIRED)

set(sources
  core/host_memory.cpp core/spectrum.cpp geometry/assembly.cpp geometry/mesh.cpp geometry/polygon.cpp
  io/file.cpp io/table.cpp io/table_layout.cpp io/text.cpp io/toml.cpp io/units.cpp
  io/optics/color_reader.cpp io/optics/obj.cpp io/optics/placement_file.cpp io/optics/ply.cpp
  io/optics/spectrum_file.cpp io/optics/stl.cpp
  io/tomo/edf.cpp io/tomo/image.cpp io/tomo/number_list.cpp io/tomo/parameter_file.cpp io/tomo/readers.cpp
  io/viewer/view_settings.cpp viewer/color_scale.cpp)
list(TRANSFORM sources PREPEND ../../src/kodet/)
add_executable(kodet_fuzz parsers.cpp ${sources})

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_features(kodet_fuzz PRIVATE cxx_std_23)
target_compile_options(kodet_fuzz PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
target_include_directories(kodet_fuzz PRIVATE ../../src)
target_link_options(kodet_fuzz PRIVATE ${sanitizers})
target_link_libraries(kodet_fuzz PRIVATE OpenMP::OpenMP_CXX ZLIB::ZLIB tomlplusplus::tomlplusplus)
