#include "session.hpp"

#include <kodet/backends/interop.hpp>

namespace kodet::python {

void begin_session() {
  if (Kokkos::is_initialized()) return;
  require_device();
  // Kokkos would advise on thread binding at every start.
  char program[] = "python";
  char quiet[] = "--kokkos-disable-warnings";
  char* arguments[] = {program, quiet, nullptr};
  int count = 2;
  Kokkos::initialize(count, arguments);
}

void end_session() {
  if (Kokkos::is_initialized()) Kokkos::finalize();
}

void wait_for_backends() { Kokkos::DefaultExecutionSpace().fence(); }

std::pair<int, std::uintptr_t> gpu_and_stream() {
  return with_backend(Backend::cuda, [](auto const& exec) { return device_and_stream(exec); });
}

}  // namespace kodet::python
