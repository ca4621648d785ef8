kodet_add_test(pdf USES pdf HOST density_test.cpp fit_test.cpp likelihood_test.cpp)
