# The folders here are other projects, which scripts/test-package builds outside the checkout.
kodet_add_test(labels USES pdf viewer seeding tomo KERNELS labels_test.cpp)
add_test(NAME layers COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_layers.cmake)
