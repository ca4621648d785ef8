#include <kodet/pdf/analyzer.hpp>

#include "../support/optics.hpp"

namespace kodet::test {
namespace {

/// Holds CUDA against OpenMP. They draw the same random numbers, so a photon's histories part only where
/// rounding tips a choice, or after curved surfaces have magnified it.
class Agreement : public testing::TestWithParam<TransportOptions> {
 protected:
  void SetUp() override {
    if (available_backends().size() < 2) GTEST_SKIP() << "this build has no CUDA";
  }

  static Results run(Backend backend, std::uint32_t max_steps) {
    SimulationOptions options;
    options.transport = GetParam();
    options.transport.max_steps = max_steps;
    options.keep_photons = FlagFilter{};
    options.daq_copies = 2;
    return Simulator(backend, busy_detector(), {1.5, {}, 1, 0.3})
        .run(FlashEvents{{{100, 0, 0}, 0, 320, 480}, 100, 3000}, options);
  }
};

TEST_P(Agreement, PhotonByPhoton) {
  Results const cpu = run(Backend::openmp, 4);
  Results const gpu = run(Backend::cuda, 4);
  ASSERT_EQ(cpu.photons.size(), gpu.photons.size());
  std::size_t different = 0;
  for (std::size_t i = 0; i < cpu.photons.size(); ++i) {
    Photon const& a = cpu.photons[i];
    Photon const& b = gpu.photons[i];
    bool const same = a.flags == b.flags && a.channel == b.channel && a.steps == b.steps &&
                      length(a.position - b.position) < 0.1 && std::fabs(a.time - b.time) < 1e-3 &&
                      std::fabs(a.wavelength - b.wavelength) < 1e-2 && std::fabs(a.weight - b.weight) < 1e-3;
    different += same ? 0 : 1;
  }
  EXPECT_LT(different, cpu.photons.size() / 1000);
}

TEST_P(Agreement, ChannelByChannel) {
  Results const cpu = run(Backend::openmp, 10000);
  Results const gpu = run(Backend::cuda, 10000);
  auto const place = [](Readout const& readout) {
    return std::tuple(readout.event, readout.channel, readout.copy);
  };
  std::size_t same = 0;
  for (Readout const& a : cpu.readouts) {
    auto const b = std::ranges::lower_bound(gpu.readouts, place(a), {}, place);
    if (b != gpu.readouts.end() && place(a) == place(*b) && a.count == b->count && a.flags == b->flags &&
        std::fabs(a.time - b->time) < 0.05 && std::fabs(a.charge - b->charge) < 1e-4) {
      ++same;
    }
  }
  EXPECT_GT(same, 0.99 * static_cast<double>(std::max(cpu.readouts.size(), gpu.readouts.size())));
  for (std::size_t fate = 0; fate < fate_names.size(); ++fate) {
    EXPECT_NEAR(cpu.fates.counts[fate], gpu.fates.counts[fate], sigmas * std::sqrt(cpu.fates.counts[fate]))
        << fate_names[fate];
  }
}

TEST_P(Agreement, InDensitiesAndLikelihood) {
  DaqResponse const response{1.5, {}, 1, 0.3};
  FlashEvents const light{flash({100, 0, 0}, 380), 200, 1000};
  Observation const observed =
      Simulator(Backend::openmp, busy_detector(), response).run(FlashEvents{light.flash, 200}).readouts;
  ASSERT_GT(observed.size(), 10);
  RunOptions const options{GetParam(), 4};
  Window const window{{-5, 60}, {-1, 6}};

  std::vector<Estimate> estimates[2];
  for (Backend const backend : available_backends()) {
    auto const analyzer = Analyzer::create(backend, busy_detector(), response);
    analyzer->simulate_hypothesis(light, GetParam());
    auto& own = estimates[static_cast<int>(backend)];
    for (auto const& part :
         {analyzer->likelihood(observed, {{}}, true),
          analyzer->neighbours(light, observed, {window}, options).densities(),
          analyzer->kernel_sums(light, observed, analyzer->moments(light, window, options), options)
              .densities()}) {
      own.insert(own.end(), part.begin(), part.end());
    }
    for (std::uint32_t const count : analyzer->histograms(light, {window, 10, 3}, options).counts)
      own.push_back({1.0 * count, std::sqrt(count) + 4});
  }
  // The samples are nearly the same, so they must agree within one standard error, not several.
  for (std::size_t i = 0; i < estimates[0].size(); ++i)
    ASSERT_NEAR(estimates[0][i].value, estimates[1][i].value, estimates[0][i].error) << i;
}

INSTANTIATE_TEST_SUITE_P(, Agreement,
                         testing::Values(TransportOptions{},
                                         TransportOptions{.weighted = true,
                                                          .first_scatter = FirstScatter::forced}));

}  // namespace
}  // namespace kodet::test
