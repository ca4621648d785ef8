find_package(Eigen3 REQUIRED NO_MODULE)

kodet_add_module(pdf
  KERNELS accumulators.cpp analyzer.cpp likelihood.cpp
  HOST first_guess.cpp histograms.cpp hypothesis_fit.cpp kernel_density.cpp neighbours.cpp noisy_minimizer.cpp
       observation.cpp optical_map.cpp response_model.cpp shared_analysis.cpp source_fit.cpp
  LIBRARIES $<BUILD_INTERFACE:Eigen3::Eigen>)
