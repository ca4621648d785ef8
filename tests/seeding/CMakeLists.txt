kodet_add_test(seeding USES seeding
  KERNELS stages_test.cpp
  HOST cuts_test.cpp hard_input_test.cpp helix_test.cpp oracle.cpp oracle_test.cpp truth_test.cpp)
target_compile_options(test_seeding_host PRIVATE -ffp-contract=off)

# One thread confirms seeds by another route.
add_test(NAME seeding_one_thread COMMAND test_seeding --gtest_brief=1 --gtest_filter=Oracle.*/openmp)
set_tests_properties(seeding_one_thread PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)

kodet_add_script_test(seed_command command_test.py)
kodet_add_script_test(seed_reference reference_test.py)
