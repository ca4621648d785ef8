#include <set>

#include <kodet/backends/kokkos.hpp>
#include <kodet/pdf/analyzer.hpp>
#include <kodet/seeding/generator.hpp>
#include <kodet/seeding/host_seeder.hpp>
#include <kodet/tomo/chunks.hpp>
#include <kodet/tomo/host.hpp>
#include <kodet/viewer/check.hpp>
#include <kodet/viewer/viewer.hpp>

#include "../support/optics.hpp"

namespace kodet::test {
namespace {

namespace tools = Kokkos::Tools::Experimental;

std::set<std::string> kernels, allocations;

void note_kernel(char const* label, std::uint32_t, std::uint64_t*) { kernels.insert(label); }
void note_allocation(Kokkos::Tools::SpaceHandle, char const* label, void const*, std::uint64_t) {
  allocations.insert(label);
}

/// Expects `work` to run kernels and to allocate, all under labels of kodet's or of Kokkos's own.
void expect_labelled(std::function<void()> const& work) {
  kernels.clear();
  allocations.clear();
  auto const earlier = tools::get_callbacks();
  tools::set_begin_parallel_for_callback(note_kernel);
  tools::set_begin_parallel_reduce_callback(note_kernel);
  tools::set_begin_parallel_scan_callback(note_kernel);
  tools::set_allocate_data_callback(note_allocation);
  work();
  tools::set_callbacks(earlier);
  allocations.erase("[unlabeled]");  // Kokkos 3.4's name for its own scratch memory

  auto const ours = testing::StartsWith("kodet::");
  for (auto const& labels : {kernels, allocations}) {
    EXPECT_THAT(labels, testing::Contains(ours));
    EXPECT_THAT(labels, testing::Each(testing::AnyOf(ours, testing::StartsWith("Kokkos"))));
  }
}

KODET_BACKEND_SUITE(Labels);

TEST_P(Labels, OfSimulation) {
  expect_labelled([] {
    Simulator simulator(GetParam(), busy_detector());
    SimulationOptions options;
    options.keep_photons = FlagFilter{};
    options.tracks = 3;
    simulator.run(FlashEvents{flash(), 20000, 2}, options);
    simulator.run(TrackEvents{{.length = 10}, 0, 2});
  });
}

TEST_P(Labels, OfPdfsAndMaps) {
  expect_labelled([] {
    auto const analyzer = Analyzer::create(GetParam(), busy_detector(), {.time_sigma = 1});
    FlashEvents const light{flash(), 1000, 4};
    Window const window{{0, 100}};
    Observation observed(1);
    observed[0].time = 5;
    analyzer->histograms(light, {window}, {});
    analyzer->neighbours(light, observed, {window}, {});
    analyzer->kernel_sums(light, observed, analyzer->moments(light, window, {}), {});
    analyzer->simulate_hypothesis(light, {});
    analyzer->likelihood(observed, {{}}, false);
    analyzer->map({flash(), {{-9, -9, -9}, {9, 9, 9}}, {1, 1, 2}, 100, 50}, 0, [](MapPart const&) {});
  });
}

TEST_P(Labels, OfTheViewer) {
  expect_labelled([] {
    Viewer viewer(GetParam(), busy_detector());
    FrameOptions const frame{.width = 16, .height = 16};
    viewer.render(frame, true);
    viewer.pick(frame, 8, 8);
    check_scene(GetParam(), busy_detector(), {.rays = 1000});
  });
}

TEST_P(Labels, OfSeeding) {
  expect_labelled([] {
    seeding::Cuts cuts;
    cuts.rMax = 200;
    seeding::HostSeeder(GetParam(), cuts).find(seeding::generate_event({.tracks = 50}).points);
  });
}

TEST_P(Labels, OfTomography) {
  expect_labelled([] {
    tomo::Geometry const geometry{.angles = {0, 0.8, 1.6, 2.4}, .columns = 32, .center = 15.5};
    std::vector<float> const ones(4 * 32, 1);
    for (char const* method : {"exact", "fast", "sirt", "cgls"})
      tomo::reconstruct(GetParam(), geometry, ones, {.method = tomo::method_named(method)});
    tomo::ChunkProcessor::create(GetParam(), {.projections = 4, .columns = 32},
                                 {.zinger_threshold = 0.1, .paganin_length = 2, .ring_width = 2})
        ->prepare({.rows = 1, .slices = 1, .projections = std::span(ones)});
  });
}

}  // namespace
}  // namespace kodet::test
