kodet_add_test(core HOST random_test.cpp spectrum_test.cpp)
