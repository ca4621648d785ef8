#pragma once

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <kodet/backends/backend.hpp>

namespace kodet::bench {

/// The peers' inputs: $KODET_REFERENCE, or ../shared/reference.
inline std::filesystem::path reference_folder() {
  char const* folder = std::getenv("KODET_REFERENCE");
  return folder != nullptr ? folder : "../shared/reference";
}

/// Registers "BACKEND/name", timed by the wall clock. If `run` throws, the case reports the error.
inline void add(Backend backend, std::string const& name, std::function<void(benchmark::State&)> const& run) {
  auto const guarded = [run](benchmark::State& state) {
    try {
      run(state);
    } catch (std::exception const& error) {
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark((to_string(backend) + "/" + name).c_str(), guarded)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

/// A static object of this type has its function called for each back end, once Kokkos is initialised.
struct Suite {
  explicit Suite(void (*add_cases)(Backend)) { all().push_back(add_cases); }

  static std::vector<void (*)(Backend)>& all() {
    static std::vector<void (*)(Backend)> suites;
    return suites;
  }
};

}  // namespace kodet::bench
