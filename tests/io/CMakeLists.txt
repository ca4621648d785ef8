find_package(PNG REQUIRED)

kodet_add_test(io USES io
  HOST file_test.cpp mesh_test.cpp png_test.cpp scene_file_test.cpp table_test.cpp
  LIBRARIES PNG::PNG)
