#include <Kokkos_Core.hpp>

#include <kodet/core/version.hpp>

#include "support.hpp"

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

  benchmark::AddCustomContext("kodet_version", kodet::version());
  benchmark::AddCustomContext("kokkos_version", kodet::kokkos_version());
  for (kodet::Backend const backend : kodet::available_backends()) {
    benchmark::AddCustomContext(kodet::to_string(backend), kodet::describe(backend));
    for (auto const add_cases : kodet::bench::Suite::all()) add_cases(backend);
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
