#include <cstring>

#include "../support/optics.hpp"

namespace kodet::test {
namespace {

KODET_BACKEND_SUITE(Runs);

template <class T>
bool same_bits(std::vector<T> const& a, std::vector<T> const& b) {
  return !a.empty() && a.size() == b.size() &&
         std::memcmp(static_cast<void const*>(a.data()), b.data(), a.size() * sizeof(T)) == 0;
}

TEST_P(Runs, GiveTheSameBitsForAnyBatchSize) {
  Simulator simulator(GetParam(), busy_detector(), {1.5, {}, 1, 0.3});
  FlashEvents const light{flash({100, 0, 0}, 380), 90001, 3};
  SimulationOptions options;
  options.keep_photons = FlagFilter{};
  options.daq_copies = 3;
  Results const whole = simulator.run(light, options);
  options.batch_size = 7001;
  Results const split = simulator.run(light, options);
  EXPECT_TRUE(same_bits(whole.photons, split.photons));
  EXPECT_TRUE(same_bits(whole.hits, split.hits));
  EXPECT_TRUE(same_bits(whole.readouts, split.readouts));

  options.transport.seed = 1;
  EXPECT_FALSE(same_bits(whole.hits, simulator.run(light, options).hits));
}

TEST_P(Runs, GiveTheSameBitsInLargeBatchesAsInSmallOnes) {
  if (GetParam() != Backend::cuda) GTEST_SKIP() << "only a GPU has another kernel for large batches";
  Simulator simulator(GetParam(), busy_detector());
  ASSERT_GT(simulator.scene_bytes(), 300'000) << "a small tree has one kernel for all batches";
  FlashEvents const light{flash({100, 0, 0}, 380), 4'000'000};
  SimulationOptions options;
  options.keep_photons = FlagFilter{};
  Results const whole = simulator.run(light, options);
  options.batch_size = 100'000;
  EXPECT_TRUE(same_bits(whole.photons, simulator.run(light, options).photons));
}

TEST_P(Runs, EndEveryPhotonWithOneFateAndATransversePolarization) {
  Results const results = shine(GetParam(), busy_detector(), flash({100, 0, 0}, 380), 50000);
  EXPECT_EQ(results.fates.total(), 50000);
  EXPECT_EQ(results.fates[Fate::escaped] + results.fates[Fate::unfinished], 0);
  for (Photon const& photon : results.photons) {
    ASSERT_EQ(photon.flags & flag::any_fate, 1 << static_cast<int>(photon.fate()));
    ASSERT_NEAR(length(photon.direction), 1, 1e-6);
    ASSERT_NEAR(length(photon.polarization), 1, 1e-6);
    ASSERT_NEAR(dot(photon.direction, photon.polarization), 0, 1e-6);
  }
}

TEST_P(Runs, NumberPhotonsBeyondTwoToThe32) {
  Simulator simulator(GetParam(), Bench().add_box(10, "sensor"));
  constexpr std::uint64_t first_event = std::uint64_t{1} << 22;
  Results const early = simulator.run(FlashEvents{flash(), 1024, 1});
  Results const late = simulator.run(FlashEvents{flash(), 1024, 1, first_event});
  EXPECT_EQ(late.hits.at(5).photon, (std::uint64_t{1} << 32) + 5);
  EXPECT_EQ(late.hits.at(5).event, first_event);
  EXPECT_NE(late.hits.at(5).time, early.hits.at(5).time);
}

TEST_P(Runs, TracksLeadFromTheSourceToEachPhotonsEnd) {
  SimulationOptions options;
  options.keep_photons = FlagFilter{};
  options.tracks = 5000;
  options.batch_size = 4000;
  Results const results =
      Simulator(GetParam(), busy_detector()).run(FlashEvents{flash({100, 0, 0}, 380), 6000}, options);
  ASSERT_EQ(results.track_sizes.size(), 5000);
  Photon const* point = results.track_points.data();
  for (std::size_t i = 0; i < 5000; point += results.track_sizes[i++]) {
    ASSERT_EQ(point->position, (Vec3d{100, 0, 0}));
    ASSERT_TRUE(same_bits<Photon>({point[results.track_sizes[i] - 1]}, {results.photons[i]}));
    for (std::size_t step = 1; step < results.track_sizes[i]; ++step) {
      ASSERT_LT(
          length(cross(point[step].position - point[step - 1].position, Vec3d(point[step - 1].direction))),
          0.05);
    }
  }
}

TEST_P(Runs, SelectPhotonsByTheirFlags) {
  Simulator simulator(GetParam(), busy_detector());
  FlashEvents const light{flash({100, 0, 0}, 380), 5001};
  SimulationOptions options;
  options.keep_photons = FlagFilter{};
  auto expected = simulator.run(light, options).photons;
  std::erase_if(expected, [](Photon const& p) {
    return p.fate() != Fate::detected || (p.flags & flag::scattered) != 0;
  });
  options.keep_photons = FlagFilter{flag::detected, flag::scattered};
  EXPECT_TRUE(same_bits(simulator.run(light, options).photons, expected));
}

struct OwnPhotons {
  std::vector<Vec3f> position{{0, 1, 2}, {100, 1, 2}, {200, 1, 2}};
  std::vector<Vec3f> direction{{5, 0, 0}, {1, 0, 0}, {-0.1F, 0, 0}};
  std::vector<float> wavelength{400, 410, 420};
  std::vector<float> time{-10, 0, 10};
  std::vector<std::uint32_t> event{0, 7, 7};

  Results run(Backend backend) const {
    SimulationOptions options;
    options.batch_size = 2;
    return Simulator(backend, Bench().add_box(1000, "sensor"))
        .run(PhotonArrays{position, {}, direction, wavelength, {}, time, {}, event}, options);
  }
};

TEST_P(Runs, TakeTheCallersOwnArrays) {
  Results const results = OwnPhotons().run(GetParam());
  ASSERT_EQ(results.hits.size(), 3);
  EXPECT_NEAR(results.hits[0].time, -10 + 500 / speed_of_light, 1e-5);
  EXPECT_NEAR(results.hits[2].time, 10 + 700 / speed_of_light, 1e-5);
  EXPECT_EQ(results.hits[1].wavelength, 410);
  ASSERT_EQ(results.readouts.size(), 2);
  EXPECT_EQ(results.readouts[1].event, 7);
  EXPECT_EQ(results.readouts[1].count, 2);
}

TEST_P(Runs, RefuseUnusablePhotonsByNumber) {
  auto const run_with = [&](auto const& spoil) {
    OwnPhotons photons;
    spoil(photons);
    photons.run(GetParam());
  };
  EXPECT_REFUSED(run_with([](OwnPhotons& p) { p.direction[2] = {}; }), "photon 2 ");
  EXPECT_REFUSED(run_with([](OwnPhotons& p) { p.position[1].y = NAN; }), "photon 1 ");
  EXPECT_REFUSED(run_with([](OwnPhotons& p) { p.wavelength[0] = 0; }), "photon 0 ");
  EXPECT_REFUSED(run_with([](OwnPhotons& p) { p.time.pop_back(); }), "3 directions but 2 values of time");
  EXPECT_REFUSED(run_with([](OwnPhotons& p) { p.event[2] = 3; }), "sort the photons by event");
}

}  // namespace
}  // namespace kodet::test
