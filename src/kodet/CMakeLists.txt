foreach(module IN LISTS kodet_modules)
  if(NOT module STREQUAL "fft") # which lives in backends
    add_subdirectory(${module})
  endif()
endforeach()
if(KODET_BUILD_CLI)
  add_subdirectory(cli)
endif()
