kodet_add_test(io USES io HOST file_test.cpp table_test.cpp)
