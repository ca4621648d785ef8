find_package(benchmark REQUIRED)

kodet_add_program(kodet_bench USES io
  KERNELS main.cpp pdf.cpp photons.cpp rays.cpp seeding.cpp tomo.cpp viewer.cpp
  LIBRARIES benchmark::benchmark)

find_package(embree 3 QUIET)
if(embree_FOUND)
  kodet_add_sources(kodet_bench HOST embree_scene.cpp LIBRARIES embree)
  set_source_files_properties(rays.cpp PROPERTIES COMPILE_DEFINITIONS KODET_BENCH_EMBREE)
else()
  message(STATUS "kodet: no Embree 3, so the ray benchmarks have no peer")
endif()
