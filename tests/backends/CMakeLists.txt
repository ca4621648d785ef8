kodet_add_test(backends KERNELS sort_test.cpp)
