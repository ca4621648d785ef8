#include "../support/optics.hpp"

namespace kodet::test {
namespace {

KODET_BACKEND_SUITE(Particles);

constexpr double photons_per_mm = 2 * pi / 137.036 * 1e6;  // times the integral of sin^2 over 1 / wavelength

/// Each photon as it was made, with no absorption in between.
std::vector<Photon> made(Backend backend, Bench bench, Light const& light) {
  SimulationOptions options;
  options.tracks = ~std::uint64_t{0};
  options.transport.max_steps = 1;
  auto photons = Simulator(backend, bench.add_box(1e4, "black")).run(light, options).track_points;
  std::erase_if(photons, [](Photon const& photon) { return photon.steps > 0; });
  return photons;
}

std::vector<double> counts_by_event(std::vector<Photon> const& photons, std::size_t events) {
  std::vector<double> counts(events);
  for (Photon const& photon : photons) ++counts.at(photon.event);
  return counts;
}

TEST_P(Particles, CherenkovLightFollowsFrankAndTammWithDispersion) {
  // The index falls through the threshold, rises above it again, and has a long last piece.
  Spectrum const index{{300, 1.5}, {400, 1.2}, {450, 1.2}, {460, 1.4}, {700, 1.35}};
  for (float const beta : {1.0F, 0.78F, 0.68F}) {
    std::vector<double> below{0};
    for (int tenth = 3000; tenth < 7000; ++tenth) {
      double const wavelength = (tenth + 0.5) / 10;
      below.push_back(below.back() +
                      0.1 * std::max(1 - 1 / square(beta * index(wavelength)), 0.0) / square(wavelength));
    }
    Track const track{.position = {1, 2, 3},
                      .time = -5,
                      .direction = {0, 3, 4},
                      .length = 1e5 / (4 * photons_per_mm * below.back()) / 200,
                      .beta = beta,
                      .charge = -2};
    auto const photons = made(GetParam(), Bench({"", index}), TrackEvents{track, 0, 200});
    EXPECT_NEAR(photons.size(), 1e5, sigmas * std::sqrt(1e5)) << beta;
    EXPECT_NEAR(Mean(counts_by_event(photons, 200)).deviation / std::sqrt(500), 1, sigmas / 20);
    auto const share_below = [&](double wavelength) {
      double const place = std::min(10 * wavelength - 3000, 3999.999);
      auto const tenth = static_cast<std::size_t>(place);
      return std::lerp(below.at(tenth), below.at(tenth + 1), place - std::floor(place)) / below.back();
    };
    EXPECT_TRUE(follows(values_of(photons, &Photon::wavelength), share_below));

    Vec3f const axis{0, 0.6F, 0.8F};
    auto const along = [&](Photon const& photon) {
      return dot(photon.position - track.position, Vec3d(axis));
    };
    EXPECT_TRUE(follows(values_of(photons, along), uniform(0, track.length)));
    EXPECT_TRUE(follows(values_of(photons,
                                  [&](Photon const& p) {
                                    return std::atan2(p.direction.x, dot(p.direction, Vec3f{0, 0.8F, -0.6F}));
                                  }),
                        uniform(-pi, pi)));
    for (Photon const& photon : photons) {
      ASSERT_NEAR(dot(photon.direction, axis), 1 / (beta * index(photon.wavelength)), 1e-5);
      ASSERT_NEAR(dot(photon.polarization, cross(axis, photon.direction)), 0, 1e-5);
      ASSERT_NEAR(photon.time, -5 + along(photon) / (beta * speed_of_light), 1e-5);
      ASSERT_EQ(photon.flags, flag::cherenkov);
    }
  }
}

TEST_P(Particles, ATrackShinesOnlyWhereItIsFastEnough) {
  Bench bench;
  bench.materials.push_back({"glass", 1.5});
  bench.add({make_box({100, 100, 100}), "glass", "world"});
  Track const track{.position = {-200, 1, 2}, .direction = {1, 0, 0}, .length = 400, .cherenkov = {400, 500}};
  auto const photons = made(GetParam(), bench, TrackEvents{track, 0, 50});
  double const expected = 50 * 100 * photons_per_mm * (1 - 1 / 2.25) * (1 / 400.0 - 1 / 500.0);
  EXPECT_NEAR(photons.size(), expected, sigmas * std::sqrt(expected));
  EXPECT_TRUE(follows(values_of(photons, [](Photon const& p) { return p.position.x; }), uniform(-50, 50)));
  EXPECT_THAT(counts_by_event(made(GetParam(), bench, TrackEvents{track, 123, 3}), 3), testing::Each(123));
}

Bench scintillator() {
  return Bench(
      {.name = "",
       .scintillation = {1000, 0.126, {{{{400, 1}, {420, 1}}, 3, 4, 1}, {{{500, 1}, {520, 1}}, 1, 1500}}}});
}

TEST_P(Particles, ScintillationHasPoissonYieldsQuenchedAsBirksSays) {
  for (auto const& [energy, path] :
       {std::pair{2e-4F, 1.0F}, {0.005F, 1e-4F}, {0.012F, 0.0F}, {0.5F, 0.02F}}) {
    double const mean = 1000 * energy / (path > 0 ? 1 + 0.126 * energy / path : 1);
    std::vector<ParticleStep> steps;
    steps.reserve(4000);
    for (std::uint32_t event = 0; event < 4000; ++event)
      steps.push_back({.start = {}, .displacement = {path, 0, 0}, .energy = energy, .event = event});
    auto const counts = counts_by_event(made(GetParam(), scintillator(), ParticleSteps{steps}), steps.size());
    EXPECT_TRUE(has_mean(counts, mean));
    EXPECT_TRUE(has_mean(values_of(counts, [&](double count) { return square(count - mean); }), mean));
  }
}

TEST_P(Particles, EachScintillationComponentHasItsSpectrumRiseAndDecay) {
  std::vector<ParticleStep> const steps{
      {.start = {}, .displacement = {}, .time = 7, .beta = 0, .energy = 100}};
  auto const photons = made(GetParam(), scintillator(), ParticleSteps{steps});
  std::vector<Photon> kinds[2];
  for (Photon const& photon : having(photons, flag::scintillation))
    kinds[photon.wavelength > 450 ? 1 : 0].push_back(photon);
  EXPECT_TRUE(is_share(kinds[1].size(), photons.size(), 0.25));
  EXPECT_TRUE(follows(values_of(kinds[0], &Photon::wavelength), uniform(400, 420)));
  auto const delay = [](Photon const& photon) { return photon.time - 7; };
  EXPECT_TRUE(follows(values_of(kinds[0], delay),
                      [](double t) { return 1 - (4 * std::exp(-t / 4) - 0.8 * std::exp(-t / 0.8)) / 3.2; }));
  EXPECT_TRUE(follows(values_of(kinds[1], delay), exponential(1500)));
  EXPECT_TRUE(follows(values_of(photons, [](Photon const& p) { return p.direction.x; }), uniform(-1, 1)));

  Results const detected =
      Simulator(GetParam(), scintillator().add_box(10, "sensor")).run(ParticleSteps{steps});
  EXPECT_TRUE(is_share(std::ranges::count_if(detected.hits, [](Hit const& hit) { return hit.time > 4507; }),
                       detected.hits.size(), 0.25 * std::exp(-3)));
}

TEST_P(Particles, GiveTheSameHitsForAnyBatchSizeAndRefuseUnsoundSteps) {
  Bench bench = scintillator();
  bench.materials[0].refractive_index = 1.5;
  Simulator simulator(GetParam(), bench.add_box(1000, "sensor"));
  std::vector<ParticleStep> steps(30, {.start = {}, .displacement = {5, 0, 0}, .charge = 1, .energy = 0.3F});
  SimulationOptions options;
  auto const whole = simulator.run(ParticleSteps{steps}, options).hits;
  options.batch_size = 999;
  EXPECT_EQ(values_of(simulator.run(ParticleSteps{steps}, options).hits, &Hit::time),
            values_of(whole, &Hit::time));
  double const cherenkov = 5 * photons_per_mm * (1 - 1 / 2.25) * (1 / 300.0 - 1 / 700.0);
  EXPECT_TRUE(is_share(
      std::ranges::count_if(whole, [](Hit const& hit) { return (hit.flags & flag::cherenkov) != 0; }),
      whole.size(), cherenkov / (cherenkov + 300 / (1 + 0.126 * 0.06))));

  steps[17].beta = 2;
  EXPECT_REFUSED(simulator.run(ParticleSteps{steps}), "step 17 ");
}

}  // namespace
}  // namespace kodet::test
