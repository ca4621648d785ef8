#include "../support/optics.hpp"

namespace kodet::test {
namespace {

KODET_BACKEND_SUITE(Weights);

constexpr std::uint64_t many = 100000;

/// The detected weight for each photon sent.
struct Yield {
  double value = 0;
  double variance = 0;

  Yield(Results const& results, FlagFilter filter) {
    for (Hit const& hit : results.hits) {
      if (!filter(hit.flags)) continue;
      value += hit.weight / double{many};
      variance += square(hit.weight / double{many});
    }
  }
};

/// What is detected after each kind of history, so that no process can hide behind the others.
std::vector<FlagFilter> const histories{{},
                                        {flag::scattered},
                                        {0, flag::scattered},
                                        {flag::bulk_reemitted},
                                        {flag::surface_reemitted},
                                        {flag::reflected_specular}};

TEST_P(Weights, LeaveEveryYieldUnbiased) {
  Bench const bench = busy_detector();
  Results const plain = shine(GetParam(), bench, flash({100, 0, 0}, 380), many);
  for (float const roulette : {1e-3F, 0.5F}) {
    Results const weighted = shine(GetParam(), bench, flash({100, 0, 0}, 380), many,
                                   {.seed = 1, .weighted = true, .roulette_weight = roulette});
    EXPECT_GT(weighted.hits.size(), plain.hits.size());
    for (FlagFilter const filter : histories) {
      Yield const a(plain, filter);
      Yield const b(weighted, filter);
      EXPECT_GT(a.value, 0.005);
      EXPECT_NEAR(a.value, b.value, sigmas * std::sqrt(a.variance + b.variance)) << filter.all;
    }
  }
}

TEST_P(Weights, AreExactForAbsorptionAlone) {
  Bench bench({.name = "", .absorption_length = 100});
  bench.surfaces.push_back({"cathode", SimpleSurface{0.25, 0.75}});
  Results const results =
      shine(GetParam(), bench.add_box(400, "cathode"), beam({0, 1, 2}, {1, 0, 0}), 100, {.weighted = true});
  ASSERT_EQ(results.hits.size(), 100);
  for (Hit const& hit : results.hits) EXPECT_NEAR(hit.weight, 0.25 * std::exp(-2), 1e-7);
}

TEST_P(Weights, ForcedAndForbiddenScatteringAddUpToNaturalScattering) {
  Bench const bench = busy_detector();
  Flash const source = flash({100, 0, 0}, 440);
  Results const natural = shine(GetParam(), bench, source, many);
  for (bool const weighted : {false, true}) {
    Results const forced = shine(GetParam(), bench, source, many,
                                 {.seed = 1, .weighted = weighted, .first_scatter = FirstScatter::forced});
    Results const forbidden =
        shine(GetParam(), bench, source, many,
              {.seed = 2, .weighted = weighted, .first_scatter = FirstScatter::forbidden});
    for (FlagFilter const filter : histories) {
      Yield const whole(natural, filter);
      Yield const a(forced, filter);
      Yield const b(forbidden, filter);
      EXPECT_NEAR(whole.value, a.value + b.value,
                  sigmas * std::sqrt(whole.variance + a.variance + b.variance))
          << filter.all;
    }
  }
}

TEST_P(Weights, AForcedScatterHappensBeforeTheBoundary) {
  Bench bench({.name = "", .scattering_length = 400});
  bench.add_box(400, "sensor");
  auto const photons = shine(GetParam(), bench, beam({0, 1, 2}, {1, 0, 0}), many,
                             {.max_steps = 1, .first_scatter = FirstScatter::forced})
                           .photons;
  EXPECT_EQ(having(photons, flag::scattered).size(), many);
  EXPECT_NEAR(photons[0].weight, 1 - std::exp(-0.5), 1e-6);
  EXPECT_TRUE(follows(values_of(photons, [](Photon const& p) { return p.position.x; }),
                      [](double x) { return std::expm1(-x / 400) / std::expm1(-0.5); }));
}

}  // namespace
}  // namespace kodet::test
