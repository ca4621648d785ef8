kodet_add_test(tomo USES tomo HOST methods_test.cpp projectors_test.cpp)
