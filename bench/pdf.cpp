#include <kodet/daq/simulator.hpp>
#include <kodet/pdf/analyzer.hpp>

#include "optics.hpp"

namespace kodet::bench {
namespace {

/// Events of 50,000 Cherenkov photons from a 400 mm track at the centre.
TrackEvents track_events(std::uint64_t events) {
  return {{.direction = {1, 0, 0}, .length = 400, .cherenkov = {300, 700}}, 50'000, events};
}

Window const window{{0, 200}, {0, 10}};

void histogram(benchmark::State& state, Backend backend, std::uint64_t events) {
  SceneFile const file = read_scene_file(sphere10k("centre"));
  auto const analyzer = Analyzer::create(backend, file.scene, file.daq);
  RunOptions options;
  measure(state, events, [&] {
    ++options.transport.seed;
    benchmark::DoNotOptimize(analyzer->histograms(track_events(events), {window, 100, 10}, options));
  });
}

void density(benchmark::State& state, Backend backend, std::uint64_t events) {
  SceneFile const file = read_scene_file(sphere10k("centre"));
  Observation const observed = Simulator(backend, file.scene, file.daq).run(track_events(1)).readouts;
  auto const analyzer = Analyzer::create(backend, file.scene, file.daq);
  RunOptions options{.daq_copies = 128};
  state.counters["channels_hit"] = static_cast<double>(observed.size());
  measure(state, events, [&] {
    ++options.transport.seed;
    benchmark::DoNotOptimize(
        analyzer->neighbours(track_events(events), observed, {{window.time}, 0.2F, 1, 20}, options)
            .densities());
  });
}

Suite const pdf([](Backend backend) {
  std::uint64_t const events = sized(backend == Backend::cuda ? 400 : 20, 1);
  add(backend, "pdf/histogram", [=](benchmark::State& state) { histogram(state, backend, events); });
  add(backend, "pdf/density", [=](benchmark::State& state) { density(state, backend, events); });
});

}  // namespace
}  // namespace kodet::bench
