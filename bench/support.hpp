#pragma once

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <kodet/backends/kokkos.hpp>

namespace kodet::bench {

/// Set by --small: each case runs once, on little input, only to show that it still works.
inline bool small_run = false;

inline int failed_cases = 0;

/// Every size that makes a case take more than a moment goes through this.
template <class T>
T sized(T const& full, std::type_identity_t<T> const& small) {
  return small_run ? small : full;
}

/// A case that lacks its input is skipped, and does not fail the run.
struct MissingInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One of the peers' inputs, in $KODET_REFERENCE or ../shared/reference. Where it is missing, a small run
/// takes `stand_in` from examples/.
inline std::filesystem::path reference_file(std::string const& name, std::string const& stand_in) {
  char const* folder = std::getenv("KODET_REFERENCE");
  auto path = std::filesystem::path(folder != nullptr ? folder : "../shared/reference") / name;
  if (exists(path)) return path;
  if (small_run) return std::filesystem::path("examples") / stand_in;
  throw MissingInput(text("skipped: it needs ", name, " in $KODET_REFERENCE"));
}

/// Registers "BACKEND/name", timed by the wall clock. If `run` throws, the case reports the error.
inline void add(Backend backend, std::string const& name, std::function<void(benchmark::State&)> const& run) {
  auto const guarded = [run](benchmark::State& state) {
    try {
      run(state);
    } catch (MissingInput const& missing) {
      state.SkipWithError(missing.what());
    } catch (std::exception const& error) {
      ++failed_cases;
      state.SkipWithError(error.what());
    }
  };
  auto* const added = benchmark::RegisterBenchmark((to_string(backend) + "/" + name).c_str(), guarded);
  added->UseRealTime()->Unit(benchmark::kMillisecond);
  if (small_run) added->Iterations(1);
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
