find_package(CLI11 REQUIRED)

kodet_add_program(kodet USES io
  KERNELS session.cpp
  HOST command.cpp main.cpp progress.cpp
  LIBRARIES CLI11::CLI11)

kodet_add_sources(kodet HOST seed.cpp)
