find_package(HDF5 REQUIRED COMPONENTS C GLOBAL)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(tomlplusplus REQUIRED)

kodet_add_module(io
  HOST column_writer.cpp file.cpp hdf5.cpp png.cpp records.cpp table.cpp table_layout.cpp text.cpp toml.cpp units.cpp
       write_queue.cpp
  LIBRARIES HDF5::HDF5 PNG::PNG ZLIB::ZLIB tomlplusplus::tomlplusplus)

add_subdirectory(optics)
add_subdirectory(seeding)
add_subdirectory(tomo)
add_subdirectory(viewer)
