kodet_add_module(daq
  KERNELS daq.cpp pipeline.cpp simulator.cpp
  HOST response.cpp run_description.cpp shared_run.cpp)
