#include <complex>

#include "../support/optics.hpp"

namespace kodet::test {
namespace {

constexpr std::size_t many = 40000;

KODET_BACKEND_SUITE(Geant4Surfaces);

std::vector<Photon> meet(Geant4Surface const& surface, double above, double below, double incidence = 0,
                         double turn = 0) {
  return after_steps(Geant4Surfaces::GetParam(), interface(above, below, Surface{"", surface}),
                     oblique_beam(incidence, turn), many);
}

double upward(Photon const& photon) { return photon.direction.z; }
double from_axis(Photon const& p) {
  return std::atan2(std::hypot(p.direction.x, p.direction.y), std::fabs(p.direction.z));
}

std::size_t count(std::vector<Photon> const& photons, std::uint32_t flags) {
  return having(photons, flags).size();
}

std::size_t along(std::vector<Photon> const& photons, double x, double z) {
  return std::ranges::count_if(photons, [&](Photon const& p) {
    return p.fate() == Fate::unfinished && length(Vec3d(p.direction) - Vec3d{x, 0, z}) < 1e-5;
  });
}

/// The cumulative distribution of the unified model's tilts, for small sigma.
auto tilts(double sigma) {
  auto const up_to = [=](double end) {
    double sum = 0;
    for (int i = 0; i < 100; ++i) {
      double const a = (i + 0.5) * end / 100;
      sum += std::exp(-square(a / sigma) / 2) * std::sin(a) * end;
    }
    return sum;
  };
  return [up_to, total = up_to(6 * sigma)](double alpha) { return up_to(alpha) / total; };
}

TEST_P(Geant4Surfaces, AMetalReflectsPassesDetectsOrAbsorbs) {
  auto const photons = meet(
      {.metal = true, .reflectivity = {{300, 0.4}, {500, 0.6}}, .transmittance = 0.1, .efficiency = 0.25}, 1,
      1.5, 0.6);
  EXPECT_TRUE(is_share(along(photons, std::sin(0.6), std::cos(0.6)), many, 0.5));
  EXPECT_TRUE(is_share(along(photons, std::sin(0.6), -std::cos(0.6)), many, 0.1));
  EXPECT_TRUE(is_share(count(photons, flag::detected), many, 0.1));
  EXPECT_TRUE(is_share(count(photons, flag::surface_absorbed), many, 0.3));
  EXPECT_EQ(having(photons, flag::detected).at(0).channel, 0);
  EXPECT_EQ(having(photons, flag::transmitted).at(0).medium, 1);
}

TEST_P(Geant4Surfaces, AComplexIndexReflectsByFresnel) {
  std::complex<double> const ratio = std::complex(1.2, 2.5) / 1.33;
  for (double const incidence : {0.0, 0.7, 1.3}) {
    double const cosine = std::cos(incidence);
    std::complex<double> const inside = std::sqrt(1.0 - square(std::sin(incidence)) / (ratio * ratio));
    double const s = std::norm((cosine - ratio * inside) / (cosine + ratio * inside));
    double const p = std::norm((ratio * cosine - inside) / (ratio * cosine + inside));
    for (double const turn : {0.0, 0.5, pi / 2}) {
      auto const photons =
          meet({.metal = true, .efficiency = 1, .eta = 1.2, .k = 2.5}, 1.33, 1, incidence, turn);
      EXPECT_TRUE(is_share(count(photons, flag::detected), many,
                           1 - s * square(std::cos(turn)) - p * square(std::sin(turn))));
    }
  }
}

TEST_P(Geant4Surfaces, TheUnifiedModelSharesOutItsFourReflections) {
  auto const photons = meet({.finish = Finish::ground,
                             .metal = true,
                             .sigma_alpha = 0.1,
                             .spike = 0.1,
                             .lobe = 0.2,
                             .backscatter = 0.3},
                            1, 1, 0.5);
  EXPECT_TRUE(is_share(along(photons, std::sin(0.5), std::cos(0.5)), many, 0.1));
  EXPECT_TRUE(is_share(along(photons, -std::sin(0.5), std::cos(0.5)), many, 0.3));
  EXPECT_TRUE(is_share(count(photons, flag::reflected_specular), many, 0.6));
  EXPECT_TRUE(follows(values_of(having(photons, flag::reflected_diffuse), upward), square<double>));
}

TEST_P(Geant4Surfaces, LobesFollowTheirFacets) {
  auto const half_turn = [](Photon const& photon) { return from_axis(photon) / 2; };
  EXPECT_TRUE(
      follows(values_of(meet({.finish = Finish::ground, .metal = true, .sigma_alpha = 0.1, .lobe = 1}, 1, 1),
                        half_turn),
              tilts(0.1)));
  // The share of a ball that lies within a cone.
  EXPECT_TRUE(follows(
      values_of(
          meet({.facets = Facets::glisur, .finish = Finish::ground, .metal = true, .polish = 0.6}, 1, 1),
          half_turn),
      [](double tilt) {
        return 1 - std::cos(tilt) * std::pow(std::max(1 - square(std::sin(tilt) / 0.4), 0.0), 1.5);
      }));
}

TEST_P(Geant4Surfaces, APolishedDielectricLeavesItsReflectivityToFresnel) {
  auto const photons = meet({.reflectivity = 0.7, .efficiency = 1}, 1, 1.5);
  EXPECT_TRUE(is_share(count(photons, flag::detected), many, 0.3));
  EXPECT_TRUE(is_share(count(photons, flag::reflected_specular), many, 0.7 * 0.04));
  auto const brewster = meet({}, 1, 1.5, std::atan(1.5), pi / 2);
  EXPECT_EQ(along(brewster, std::cos(std::atan(1.5)), -std::sin(std::atan(1.5))), many);
}

TEST_P(Geant4Surfaces, ABareDielectricDoesNothingWithinOneMaterial) {
  for (Finish const finish : {Finish::polished, Finish::ground, Finish::polished_front_painted}) {
    Bench bench;
    bench.surfaces.push_back({"tested", Geant4Surface{.finish = finish, .reflectivity = 0}});
    EXPECT_EQ(shine(GetParam(), bench.add_box(10, "tested"), flash(), 100).fates[Fate::escaped],
              finish == Finish::polished_front_painted ? 0 : 100);
  }
}

TEST_P(Geant4Surfaces, AGroundDielectricRefractsOnItsFacets) {
  auto const photons = meet({.finish = Finish::ground, .sigma_alpha = 0.1}, 1, 1.5);
  EXPECT_TRUE(is_share(count(photons, flag::reflected_diffuse), many, 0.04));
  auto const tilt = [](Photon const& photon) {
    return std::atan2(1.5 * std::sin(from_axis(photon)), 1.5 * std::cos(from_axis(photon)) - 1);
  };
  EXPECT_TRUE(follows(values_of(having(photons, flag::transmitted), tilt), tilts(0.1)));
}

TEST_P(Geant4Surfaces, PhotonsLeaveTheRoughestSurfacesOnTheSideThatTheyHeadFor) {
  for (Geant4Surface const& surface :
       {Geant4Surface{
            .finish = Finish::ground, .sigma_alpha = 2, .spike = 0.2, .lobe = 0.6, .backscatter = 0.1},
        {.facets = Facets::glisur, .finish = Finish::ground, .polish = 0},
        {.finish = Finish::ground, .metal = true, .sigma_alpha = 1, .lobe = 1},
        {.finish = Finish::ground_back_painted, .sigma_alpha = 0.5, .lobe = 1, .gap_index = 1}}) {
    for (Photon const& photon : meet(surface, 1.8, 1.1, 1.4, 0.3)) {
      ASSERT_EQ(photon.medium, photon.direction.z < 0 ? 1 : 0);
      ASSERT_EQ(photon.fate(), Fate::unfinished);
      ASSERT_NEAR(length(cross(photon.direction, photon.polarization)), 1, 1e-5);
    }
  }
}

TEST_P(Geant4Surfaces, FrontPaintIsAMirrorOrLambertian) {
  EXPECT_TRUE(
      is_share(along(meet({.finish = Finish::polished_front_painted, .reflectivity = 0.8}, 1, 1.5, 0.4),
                     std::sin(0.4), std::cos(0.4)),
               many, 0.8));
  EXPECT_TRUE(follows(values_of(meet({.finish = Finish::ground_front_painted}, 1, 1.5, 0.4), upward),
                      square<double>));
}

TEST_P(Geant4Surfaces, BackPaintLiesBehindAGap) {
  Geant4Surface paint{
      .facets = Facets::glisur, .finish = Finish::polished_back_painted, .reflectivity = 0.5, .gap_index = 1};
  EXPECT_TRUE(is_share(along(meet(paint, 3, 2), 0, 1), many, 0.25 + 0.75 * 0.75 * 0.5 / (1 - 0.25 * 0.5)));
  EXPECT_EQ(along(meet(paint, 1.5, 2, 1), std::sin(1), std::cos(1)), many);

  // Glass of index 1.5 reflects 9.18% of diffuse light, and what enters it stays within the critical cone.
  paint.finish = Finish::ground_back_painted;
  auto const returned = having(meet(paint, 1.5, 2), flag::unfinished | flag::reflected_diffuse);
  EXPECT_TRUE(is_share(returned.size(), many, 0.96 * 0.5 * (1 - 0.0918) / (1 - 0.5 * 0.0918)));
  EXPECT_LT(std::ranges::max(values_of(returned, from_axis)), std::asin(1 / 1.5) + 1e-5);
}

TEST_P(Geant4Surfaces, RoughnessScattersInternalReflections) {
  EXPECT_TRUE(is_share(count(meet({.roughness = 30}, 1.5, 1, 1), flag::reflected_specular), many,
                       std::exp(-square(4 * pi * 30 * 1.5 * std::cos(1) / 400))));
  EXPECT_EQ(count(meet({.roughness = 30}, 1, 1.5, 1), flag::reflected_diffuse), 0);
}

TEST_P(Geant4Surfaces, AWeightedPhotonPaysForWhatIsAbsorbed) {
  Bench const bench =
      interface(1, 1, Surface{"", Geant4Surface{.metal = true, .reflectivity = 0.4, .efficiency = 0.5}});
  auto const photons = shine(GetParam(), bench, oblique_beam(0, 0), many, {.weighted = true}).photons;
  EXPECT_TRUE(is_share(count(photons, flag::detected), many, 0.3 / 0.7));
  for (Photon const& photon : photons) ASSERT_NEAR(photon.weight, 0.7, 1e-6);
}

TEST_P(Geant4Surfaces, RefuseWhatTheirModelLacks) {
  EXPECT_REFUSED(meet({.polish = 0.5}, 1, 1), "polish belongs to the glisur model");
  EXPECT_REFUSED(meet({.finish = Finish::ground_back_painted}, 1, 1), "needs a gap_index");
  EXPECT_REFUSED(meet({.reflectivity = 0.5, .eta = 1}, 1, 1), "not both");
}

}  // namespace
}  // namespace kodet::test
