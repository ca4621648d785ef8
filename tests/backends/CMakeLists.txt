kodet_add_test(backends KERNELS dealer_test.cpp sort_test.cpp)
