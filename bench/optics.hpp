#pragma once

#include <kodet/backends/kokkos.hpp>
#include <kodet/io/optics/scene_file.hpp>

#include "support.hpp"

namespace kodet::bench {

/// Call it inside a case, which is skipped if the scene is missing.
inline Path reference_scene(std::string const& name) {
  return reference_file(name + ".toml", "detector/sphere.toml");
}

inline Path sphere10k(std::string const& name) { return reference_scene("optics/sphere10k/" + name); }

/// A case's size and its name. The CPU does the same work on fewer items.
struct Size {
  Size(std::size_t full, std::string name) : items(sized(full, 1000)), name(std::move(name)) {}

  std::size_t items;
  std::string name;
};

inline Size large_size(Backend backend) {
  return backend == Backend::cuda ? Size{16'000'000, "16M"} : Size{1'000'000, "1M"};
}

/// Times `work` after one untimed call; `prepare` runs before each call and is not timed.
template <class Prepare, class Work>
void measure(benchmark::State& state, std::size_t items, Prepare const& prepare, Work const& work) {
  prepare();
  work();
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    prepare();
    Kokkos::fence();
    state.ResumeTiming();
    work();
    Kokkos::fence();
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(items));
}

template <class Work>
void measure(benchmark::State& state, std::size_t items, Work const& work) {
  measure(state, items, [] {}, work);
}

}  // namespace kodet::bench
