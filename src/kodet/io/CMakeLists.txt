find_package(HDF5 REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)
find_package(tomlplusplus REQUIRED)

kodet_add_module(io USES backends
  HOST column_writer.cpp file.cpp hdf5.cpp records.cpp table.cpp toml.cpp
  LIBRARIES HDF5::HDF5 ZLIB::ZLIB tomlplusplus::tomlplusplus)
add_subdirectory(optics)
add_subdirectory(viewer)

find_package(PNG REQUIRED)
kodet_add_sources(kodet_io HOST png.cpp LIBRARIES PNG::PNG)
