kodet_add_program(example_simulate USES daq KERNELS simulate.cpp)
add_test(NAME example_simulate COMMAND example_simulate)
set_tests_properties(example_simulate PROPERTIES PASS_REGULAR_EXPRESSION "channel 1: [0-9]+ pulses")
