kodet_add_test(seeding USES seeding
  KERNELS stages_test.cpp
  HOST cuts_test.cpp hard_input_test.cpp helix_test.cpp oracle.cpp oracle_test.cpp truth_test.cpp)
target_compile_options(test_seeding_host PRIVATE -ffp-contract=off)

kodet_add_script_test(seed_command command_test.py)
kodet_add_script_test(seed_reference reference_test.py)
