kodet_add_test(daq USES daq KERNELS daq_test.cpp)
