find_package(PNG REQUIRED)

kodet_add_test(io USES io
  HOST file_test.cpp mesh_test.cpp png_test.cpp scene_file_test.cpp table_test.cpp write_queue_test.cpp
  LIBRARIES PNG::PNG)
kodet_add_sources(test_io HOST hdf5_test.cpp named_columns_test.cpp LIBRARIES HDF5::HDF5)
kodet_add_script_test(saved_files saved_files_test.py)
kodet_add_script_test(limits limits_test.py)
