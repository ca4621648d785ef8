find_package(CLI11 REQUIRED)

kodet_add_program(kodet USES io
  KERNELS session.cpp
  HOST command.cpp info.cpp main.cpp progress.cpp simulate.cpp
  LIBRARIES CLI11::CLI11)
