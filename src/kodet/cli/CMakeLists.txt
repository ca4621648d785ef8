find_package(CLI11 REQUIRED)

kodet_add_program(kodet USES io
  KERNELS session.cpp
  HOST command.cpp main.cpp progress.cpp reconstruct.cpp
  LIBRARIES CLI11::CLI11)
