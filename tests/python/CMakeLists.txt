cmake_path(GET NB_DIR PARENT_PATH nanobind_site)
foreach(name bad_input devices optics package pdfs process seeding tomo)
  add_test(NAME python_${name} COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(python_${name} PROPERTIES ENVIRONMENT
    "KODET=${PROJECT_BINARY_DIR}/bin/kodet;PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/support:${nanobind_site}")
endforeach()
