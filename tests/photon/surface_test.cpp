#include "../support/optics.hpp"

namespace kodet::test {
namespace {

KODET_BACKEND_SUITE(Surfaces);

constexpr std::size_t many = 100000;

double upward(Photon const& photon) { return photon.direction.z; }

TEST_P(Surfaces, SimpleOnesShareOutPhotonsAndLeaveTheRestToFresnel) {
  Bench const bench = interface(1, 1.5, Surface{"", SimpleSurface{{{300, 0}, {500, 0.2}}, 0.2, 0.3, 0.15}});
  auto const photons = after_steps(GetParam(), bench, oblique_beam(0, 0), many);
  EXPECT_TRUE(is_share(having(photons, flag::detected).size(), many, 0.1));
  EXPECT_TRUE(is_share(having(photons, flag::surface_absorbed).size(), many, 0.2));
  EXPECT_TRUE(is_share(having(photons, flag::reflected_diffuse).size(), many, 0.3));
  EXPECT_TRUE(is_share(having(photons, flag::reflected_specular).size(), many, 0.15 + 0.25 * 0.04));
  EXPECT_TRUE(is_share(having(photons, flag::transmitted).size(), many, 0.25 * 0.96));
}

TEST_P(Surfaces, ProbabilitiesRoundedBelowOneLetNothingThrough) {
  Bench bench;
  bench.surfaces.push_back({"wall", SimpleSurface{0, 0, 0.333333, 0.666659}});
  EXPECT_EQ(shine(GetParam(), bench.add_box(100, "wall"), flash(), 1000, {.max_steps = 1000})
                .fates[Fate::unfinished],
            1000);
}

TEST_P(Surfaces, DiffuseReflectionIsLambertianAndForgetsThePolarization) {
  auto const photons =
      after_steps(GetParam(), interface(1, 1, Surface{"", SimpleSurface{.reflect_diffuse = 1}}),
                  oblique_beam(1, 0), many);
  EXPECT_TRUE(follows(values_of(photons, upward), square<double>));
  EXPECT_TRUE(
      follows(values_of(photons, [](Photon const& p) { return std::atan2(p.direction.y, p.direction.x); }),
              uniform(-pi, pi)));
  auto const turn_from_horizontal = [](Photon const& p) {
    return std::acos(
        std::min(1.0F, std::fabs(dot(p.polarization, normalized(cross(p.direction, Vec3f{0, 0, 1}))))));
  };
  EXPECT_TRUE(follows(values_of(photons, turn_from_horizontal), uniform(0, pi / 2)));
}

TEST_P(Surfaces, AMirrorIsAnIdealConductorAtEveryAngle) {
  for (double const incidence : {0.0, 1e-6, 0.4, 1.5}) {
    Flash const source = oblique_beam(incidence, 0.9);
    Photon const photon = after_steps(
        GetParam(), interface(1, 1, Surface{"", SimpleSurface{.reflect_specular = 1}}), source, 1)[0];
    Vec3f const direction = source.direction.value(), polarization = source.polarization.value();
    EXPECT_LT(length(photon.direction - Vec3f{direction.x, 0, -direction.z}), 1e-6);
    EXPECT_TRUE(same_axis(photon.polarization, {-polarization.x, -polarization.y, polarization.z}));
  }
}

TEST_P(Surfaces, ShiftersReemitAtOnceAndToBothSides) {
  Bench const bench =
      interface(1, 1, Surface{"", WlsSurface{0.6, 0.5, Spectrum{{420, 1}, {480, 1}}, 0.1, 0.05}});
  auto const photons = after_steps(GetParam(), bench, oblique_beam(0.3, 0), many);
  auto const shifted = having(photons, flag::surface_reemitted);
  EXPECT_TRUE(is_share(shifted.size(), many, 0.3));
  EXPECT_TRUE(is_share(having(photons, flag::surface_absorbed).size(), many, 0.3));
  EXPECT_TRUE(is_share(having(photons, flag::reflected_diffuse).size(), many, 0.1));
  EXPECT_TRUE(is_share(having(photons, flag::transmitted).size(), many, 0.25));
  EXPECT_TRUE(follows(values_of(shifted, upward), uniform(-1, 1)));
  EXPECT_TRUE(follows(values_of(shifted, &Photon::wavelength), uniform(420, 480)));
  for (Photon const& photon : shifted) {
    ASSERT_EQ(photon.medium, photon.direction.z < 0 ? 1 : 0);
    ASSERT_GT(photon.position.z * photon.direction.z, 0);
    ASSERT_NEAR(photon.time, 10 / speed_of_light, 1e-6);
  }
}

TEST_P(Surfaces, DichroicTablesAreLinearInAngleAndEndAtTheirLastOne) {
  Bench const bench = interface(
      1, 1,
      Surface{"", DichroicSurface{{0.2, 0.6, 1}, {0.1, {{300, 0.2}, {500, 0.4}}, 0.7}, {0.8, 0.6, 0.1}}});
  for (auto const& [angle, reflect, transmit] :
       {std::tuple{0.0, 0.1, 0.8}, {0.3, 0.15, 0.75}, {0.8, 0.5, 0.35}, {1.0, 0.7, 0.1}, {1.5, 0.7, 0.1}}) {
    auto const photons = after_steps(GetParam(), bench, oblique_beam(angle, 0), many);
    EXPECT_TRUE(is_share(having(photons, flag::reflected_specular).size(), many, reflect)) << angle;
    EXPECT_TRUE(is_share(having(photons, flag::transmitted).size(), many, transmit)) << angle;
  }
}

TEST_P(Surfaces, ADetectionBelongsToThePlacedCopy) {
  Bench bench;
  bench.solids = {{"tile", {{sheet(10), "world", "world", "sensor"}}}};
  bench.placements = {{"tile", {{{0, 0, 0}}, {{50.1, 0, 0}}}, true},
                      {"tile", {{{100, 0, 0}}}, false},
                      {"tile", {{{150, 0, 0}}}, true}};
  for (auto const& [x, channel] : {std::pair{1.0, 0}, {51.0, 1}, {101.0, no_channel}, {151.0, 2}}) {
    Results const results = shine(GetParam(), bench, beam({x, 2, 9}, {0, 0, -1}), 1);
    EXPECT_EQ(results.hits.at(0).channel, channel);
    EXPECT_EQ(results.readouts.size(), channel == no_channel ? 0 : 1);
  }
}

}  // namespace
}  // namespace kodet::test
