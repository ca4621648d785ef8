kodet_add_test(tomo USES tomo KERNELS views_test.cpp
  HOST center_test.cpp methods_test.cpp preparation_test.cpp projectors_test.cpp)
kodet_add_script_test(tomo_command command_test.py)
kodet_add_script_test(tomo_formats formats_test.py)
kodet_add_script_test(tomo_reference reference_test.py)
kodet_add_script_test(tomo_storage storage_test.py)
