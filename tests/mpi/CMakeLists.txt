# Open MPI's settings for more ranks than cores on one machine, and for a container's root.
set(launching OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMP_NUM_THREADS=1 KODET_MPIEXEC=${MPIEXEC_EXECUTABLE})

kodet_add_program(test_ranks USES pdf KERNELS main.cpp HOST ranks_test.cpp LIBRARIES GTest::gmock kodet::mpi)
foreach(ranks 1 2 3)
  add_test(NAME mpi_library_${ranks} COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:test_ranks> --gtest_brief=1)
endforeach()

kodet_add_script_test(mpi_commands commands_test.py)
set_property(TEST mpi_commands APPEND PROPERTY ENVIRONMENT_MODIFICATION
  PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/tests/tomo)

get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT ${launching})
set_tests_properties(${tests} PROPERTIES TIMEOUT 600)
