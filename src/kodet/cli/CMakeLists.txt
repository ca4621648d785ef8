find_package(CLI11 REQUIRED)

kodet_add_program(kodet USES io
  KERNELS session.cpp
  HOST command.cpp fit.cpp info.cpp main.cpp map.cpp progress.cpp reconstruct.cpp seed.cpp simulate.cpp
  LIBRARIES CLI11::CLI11 HDF5::HDF5)
