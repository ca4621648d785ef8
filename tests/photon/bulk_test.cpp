#include "../support/optics.hpp"

namespace kodet::test {
namespace {

KODET_BACKEND_SUITE(Bulk);

constexpr std::size_t many = 100000;

double distance_flown(Photon const& photon) { return length(photon.position); }

TEST_P(Bulk, AbsorbsExponentiallyAtTheInterpolatedLength) {
  Bench bench({.name = "", .absorption_length = {{20, 100}, {2020, 500}}});
  bench.add_box(1e5, "black");
  for (auto const& [wavelength, length] :
       {std::pair{10.0F, 100}, {520.0F, 200}, {1520.0F, 400}, {5000.0F, 500}}) {
    EXPECT_TRUE(
        follows(values_of(after_steps(GetParam(), bench, flash({}, wavelength), many), distance_flown),
                exponential(length)));
  }
}

TEST_P(Bulk, KeepsSpectralFeaturesHoweverNarrow) {
  Bench bench({.name = "",
               .absorption_length = {
                   {100, infinity}, {400, infinity}, {400.01, 1e-3}, {400.02, 1e-3}, {400.03, infinity}}});
  bench.add_box(100, "sensor");
  EXPECT_EQ(shine(GetParam(), bench, flash({}, 400.015F), 1000).fates[Fate::bulk_absorbed], 1000);
  EXPECT_EQ(shine(GetParam(), bench, flash({}, 400), 1000).fates[Fate::detected], 1000);
}

TEST_P(Bulk, WorldAbsorbsUntilTheBoundingBoxIsLeft) {
  Bench bench({.name = "", .absorption_length = 500});
  bench.add_box(2, "black", {-99, -50, -50}).add_box(2, "black", {299, 50, 50});
  for (double const start : {0.0, -400.0}) {
    FateCounts const fates = shine(GetParam(), bench, beam({start, 0, 0}, {1, 0, 0}), many).fates;
    EXPECT_TRUE(is_share(fates[Fate::escaped], many, std::exp((start - 300) / 500)));
    EXPECT_EQ(fates[Fate::escaped] + fates[Fate::bulk_absorbed], many);
  }
  EXPECT_EQ(shine(GetParam(), bench, beam({400, 0, 0}, {1, 0, 0}), 100).fates[Fate::escaped], 100);
}

TEST_P(Bulk, LightTravelsAtTheGroupVelocity) {
  auto const index_seen = [&](Material const& material, float wavelength) {
    Results const results = shine(GetParam(), Bench(material).add_box(2000, "sensor"),
                                  beam({0, 1, 2}, {1, 0, 0}, {}, wavelength), 1);
    return results.hits.at(0).time * speed_of_light / 1000;
  };
  EXPECT_NEAR(index_seen({"", 1.3, 1.7}, 400), 1.7, 1e-6);
  EXPECT_NEAR(index_seen({"", {{300, 1.5}, {500, 1.4}}}, 400), 1.45 + 400 * 0.1 / 200, 1e-6);
  // Where the index rises, the formula alone would give a negative time.
  Material const resonant{"", {{300, 1.5}, {400, 1.4}, {410, 1.8}, {600, 1.6}}};
  EXPECT_NEAR(index_seen(resonant, 405), 1.6, 1e-5);
  EXPECT_NEAR(index_seen(resonant, 700), 1.6, 1e-6);
}

TEST_P(Bulk, RayleighScatteringIsADipoleAboutThePolarization) {
  Bench bench({.name = "", .scattering_length = 10});
  auto const photons =
      after_steps(GetParam(), bench.add_box(1e4, "black"), beam({}, {0, 0, 1}, Vec3f{1, 0, 0}), many);
  EXPECT_TRUE(follows(values_of(photons, distance_flown), exponential(10)));
  EXPECT_TRUE(follows(values_of(photons, [](Photon const& p) { return p.direction.x; }),
                      [](double c) { return (2 + 3 * c - c * c * c) / 4; }));
  EXPECT_TRUE(
      follows(values_of(photons, [](Photon const& p) { return std::atan2(p.direction.y, p.direction.z); }),
              uniform(-pi, pi)));
  for (Photon const& photon : photons) {
    Vec3d const direction(photon.direction);
    ASSERT_TRUE(same_axis(photon.polarization, Vec3d{1, 0, 0} - direction.x * direction));
    ASSERT_EQ(photon.flags, flag::scattered | flag::unfinished);
  }
}

TEST_P(Bulk, ComponentsCompeteAndReemitWithTheirOwnSpectraAndDelays) {
  // The second one emits at shorter wavelengths than it absorbs, and none of that is cut off.
  Bench bench({.name = "",
               .components = {{1e-3, 0.8, Spectrum{{500, 1}, {600, 1}}, 3},
                              {3e-3, 0.4, Spectrum{{300, 0}, {400, 2}}, 0, Spectrum{{10, 1}, {20, 1}}}}});
  auto const photons =
      after_steps(GetParam(), bench.add_box(10, "black"), beam({}, {0, 0, 1}, Vec3f{1, 0, 0}, 350), many);
  EXPECT_TRUE(follows(values_of(photons, distance_flown), exponential(0.75e-3)));

  std::vector<Photon> kinds[2];
  for (Photon const& photon : having(photons, flag::bulk_reemitted))
    kinds[photon.wavelength < 450 ? 1 : 0].push_back(photon);
  EXPECT_TRUE(is_share(kinds[0].size(), many, 0.75 * 0.8));
  EXPECT_TRUE(is_share(kinds[1].size(), many, 0.25 * 0.4));
  EXPECT_TRUE(follows(values_of(kinds[0], &Photon::wavelength), uniform(500, 600)));
  EXPECT_TRUE(
      follows(values_of(kinds[1], &Photon::wavelength), [](double x) { return square((x - 300) / 100); }));
  EXPECT_TRUE(follows(values_of(kinds[0], &Photon::time), exponential(3)));
  EXPECT_TRUE(follows(values_of(kinds[1], &Photon::time), uniform(10, 20)));
  EXPECT_TRUE(follows(values_of(kinds[0], [](Photon const& p) { return p.direction.z; }), uniform(-1, 1)));
  EXPECT_TRUE(follows(values_of(kinds[0], [](Photon const& p) { return p.polarization.x; }), uniform(-1, 1)));
}

TEST_P(Bulk, AbsorbedPhotonsMakeNoMoreLight) {
  Bench bench({.name = "", .components = {{1, 0, Spectrum{{500, 1}, {600, 1}}}}});
  EXPECT_EQ(shine(GetParam(), bench.add_box(1000, "sensor"), flash(), 1000).fates[Fate::bulk_absorbed], 1000);
}

TEST_P(Bulk, ThereMayBeHundredsOfMaterialsAndSurfaces) {
  Bench bench;
  for (int i = 0; i < 300; ++i) {
    bench.materials.push_back({text('m', i), 1 + i / 300.0});
    bench.surfaces.push_back({text('s', i), SimpleSurface{.detect = i / 299.0}});
  }
  bench.add({make_box({600, 600, 600}), "m299", "world", "s299"});
  EXPECT_NEAR(shine(GetParam(), bench, beam({0, 1, 2}, {1, 0, 0}), 1).hits.at(0).time, 599 / speed_of_light,
              1e-5);
}

TEST_P(Bulk, MieScatteringHasTwoHenyeyGreensteinLobes) {
  auto const lobe = [](double g, double cosine) {
    return g == 0 ? (1 + cosine) / 2
                  : (1 - g * g) / (2 * g) * (1 / std::sqrt(1 + g * g - 2 * g * cosine) - 1 / (1 + g));
  };
  for (MieScattering const& mie : {MieScattering{300, 0.9, 0.6, 0.8}, {300, 0, -0.3, 0.5}}) {
    Bench bench({.name = "", .absorption_length = 900, .mie = mie});
    auto const photons = having(
        after_steps(GetParam(), bench.add_box(1e5, "black"), beam({}, {0, 0, 1}, Vec3f{1, 0, 0}), many),
        flag::scattered);
    EXPECT_TRUE(is_share(photons.size(), many, 0.75));
    EXPECT_TRUE(follows(values_of(photons, distance_flown), exponential(225)));
    EXPECT_TRUE(
        follows(values_of(photons, [](Photon const& p) { return p.direction.z; }), [&](double cosine) {
          return mie.forward_share * lobe(mie.forward, cosine) +
                 (1 - mie.forward_share) * (1 - lobe(mie.backward, -cosine));
        }));
    Vec3d const direction(photons.at(0).direction);
    EXPECT_TRUE(same_axis(photons[0].polarization, Vec3d{1, 0, 0} - direction.x * direction));
  }
}

TEST_P(Bulk, AComponentMayEmitOnlyLongerWavelengths) {
  Bench bench({.name = "", .components = {{10, 1, Spectrum{{400, 0}, {450, 1}, {500, 2}}, 0, {}, true}}});
  bench.add_box(1e5, "black");
  for (double const absorbed : {300.0, 430.0, 480.0}) {
    double const lost = square(std::max(absorbed - 400, 0.0) / 100);
    auto const photons = after_steps(GetParam(), bench, flash({}, static_cast<float>(absorbed)), many);
    EXPECT_TRUE(follows(values_of(photons, &Photon::wavelength),
                        [&](double x) { return (square((x - 400) / 100) - lost) / (1 - lost); }));
  }
  EXPECT_EQ(shine(GetParam(), bench, flash({}, 510), 100).fates[Fate::bulk_absorbed], 100);
}

}  // namespace
}  // namespace kodet::test
