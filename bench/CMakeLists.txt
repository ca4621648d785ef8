find_package(benchmark REQUIRED)

kodet_add_program(kodet_bench USES io KERNELS main.cpp LIBRARIES benchmark::benchmark)
kodet_add_sources(kodet_bench KERNELS tomo.cpp)
