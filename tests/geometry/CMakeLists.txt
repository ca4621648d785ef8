kodet_add_test(geometry USES geometry KERNELS ray_test.cpp HOST shapes_test.cpp tree_test.cpp)
