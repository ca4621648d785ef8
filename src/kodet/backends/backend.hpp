#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kodet {

/// Names an execution space at run time, for code that does not include Kokkos.
enum class Backend { openmp, cuda };

/// The back ends in this build, fastest first.
std::vector<Backend> available_backends();

std::string to_string(Backend backend);

/// Throws InputError unless `name` is a back end in this build.
Backend backend_named(std::string_view name);

/// The hardware behind a back end, such as "16 threads". Kokkos must be initialised.
std::string describe(Backend backend);

std::string kokkos_version();

}  // namespace kodet
