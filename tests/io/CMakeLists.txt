kodet_add_test(io USES io HOST file_test.cpp table_test.cpp)

find_package(PNG REQUIRED)
kodet_add_sources(test_io HOST png_test.cpp LIBRARIES PNG::PNG)
