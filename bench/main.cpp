#include <string_view>

#include <kodet/core/version.hpp>

#include "support.hpp"

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (argc == 2 && std::string_view(argv[1]) == "--small") {
    kodet::bench::small_run = true;
    --argc;
  }
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

  benchmark::AddCustomContext("kodet_version", kodet::version());
  benchmark::AddCustomContext("kokkos_version", kodet::kokkos_version());
  for (kodet::Backend const backend : kodet::available_backends()) {
    benchmark::AddCustomContext(kodet::to_string(backend), kodet::describe(backend));
    for (auto const add_cases : kodet::bench::Suite::all()) add_cases(backend);
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return kodet::bench::failed_cases == 0 ? 0 : 1;
}
