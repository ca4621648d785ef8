#include <complex>

#include "../support/optics.hpp"

namespace kodet::test {
namespace {

KODET_BACKEND_SUITE(Fresnel);

constexpr std::size_t many = 100000;
constexpr Vec3d s{0, 1, 0};

// The sine and tangent forms of Fresnel's equations, which the library does not use.
TEST_P(Fresnel, GivesBothSignedAmplitudes) {
  for (auto const& [n1, n2, in] :
       {std::tuple{1.0, 1.5, 0.6}, {1.0, 1.5, 1.3}, {1.5, 1.0, 0.3}, {1.5, 1.0, 0.7}}) {
    double const out = std::asin(n1 * std::sin(in) / n2);
    double const r_s = -std::sin(in - out) / std::sin(in + out);
    double const r_p = std::tan(in - out) / std::tan(in + out);
    for (double const turn : {0.0, 0.7, -0.7, pi - 0.7, pi / 2}) {
      SCOPED_TRACE(text(n1, " to ", n2, " at ", in, ", polarised at ", turn));
      auto const photons = after_steps(GetParam(), interface(n1, n2), oblique_beam(in, turn), many);
      auto const reflected = having(photons, flag::reflected_specular);
      EXPECT_TRUE(
          is_share(reflected.size(), many, square(r_s * std::cos(turn)) + square(r_p * std::sin(turn))));

      Vec3d const up{std::sin(in), 0, std::cos(in)};
      EXPECT_LT(length(Vec3d(reflected.at(0).direction) - up), 1e-6);
      EXPECT_TRUE(same_axis(reflected.at(0).polarization,
                            r_s * std::cos(turn) * s + r_p * std::sin(turn) * cross(up, s)));

      Photon const transmitted = having(photons, flag::transmitted).at(0);
      Vec3d const down{std::sin(out), 0, -std::cos(out)};
      EXPECT_LT(length(Vec3d(transmitted.direction) - down), 2e-6);
      EXPECT_TRUE(same_axis(transmitted.polarization,
                            std::cos(turn) * s + (std::sin(turn) / std::cos(in - out)) * cross(down, s)));
      EXPECT_EQ(transmitted.circular, 0);
    }
  }
}

TEST_P(Fresnel, ReflectsNoPLightAtBrewstersAngle) {
  EXPECT_TRUE(having(after_steps(GetParam(), interface(1, 1.5), oblique_beam(std::atan(1.5), pi / 2), many),
                     flag::reflected_specular)
                  .empty());
}

TEST_P(Fresnel, ReflectsAtExactlyNormalIncidence) {
  auto const photons =
      after_steps(GetParam(), interface(1, 1.5), beam({3, 40, 5}, {0, 0, -1}, Vec3f{0.6F, 0.8F, 0}), many);
  EXPECT_TRUE(is_share(having(photons, flag::reflected_specular).size(), many, 0.04));
  for (Photon const& photon : photons) ASSERT_TRUE(same_axis(photon.polarization, {0.6, 0.8, 0}));
}

TEST_P(Fresnel, LeavesLightAloneBetweenEqualIndices) {
  Flash const source = oblique_beam(1, 0.5);
  for (Photon const& photon : after_steps(GetParam(), interface(1.4, 1.4), source, 1000)) {
    ASSERT_EQ(photon.flags, flag::transmitted | flag::unfinished);
    ASSERT_TRUE(same_axis(photon.polarization, Vec3d(source.polarization.value())));
  }
}

double total_reflection_phase(double n, double in) {
  return 2 * std::atan(std::cos(in) * std::sqrt(square(std::sin(in)) - 1 / (n * n)) / square(std::sin(in)));
}

TEST_P(Fresnel, TotalReflectionShiftsThePhase) {
  for (Photon const& photon : after_steps(GetParam(), interface(1.5, 1), oblique_beam(1.1, pi / 4), 100)) {
    ASSERT_EQ(photon.flags, flag::reflected_specular | flag::unfinished);
    ASSERT_NEAR(std::fabs(photon.circular), std::sin(total_reflection_phase(1.5, 1.1)), 1e-5);
  }
}

struct Rhomb {
  static constexpr double angle =
      0.8766693;  // where each total reflection in glass of index 1.5 adds 45 degrees
  Bench bench;
  Flash source = oblique_beam(angle, pi / 4);

  explicit Rhomb(Spectrum const& scattering_length = infinity) {
    bench.materials.push_back(
        {.name = "glass", .refractive_index = 1.5, .scattering_length = scattering_length});
    bench.add({make_box({1e4, 1e4, 40}), "glass", "world"});
  }
};

TEST_P(Fresnel, RhombsMakeLightCircularAndThenTurnIt) {
  Rhomb const rhomb;
  ASSERT_NEAR(total_reflection_phase(1.5, Rhomb::angle), pi / 4, 1e-4);
  EXPECT_NEAR(std::fabs(after_steps(GetParam(), rhomb.bench, rhomb.source, 1, 2)[0].circular), 1, 1e-5);
  Photon const turned = after_steps(GetParam(), rhomb.bench, rhomb.source, 1, 4)[0];
  EXPECT_NEAR(turned.circular, 0, 1e-3);
  EXPECT_NEAR(dot(turned.polarization, rhomb.source.polarization.value()), 0, 1e-3);
}

TEST_P(Fresnel, CircularLightScattersWithoutAPreferredAxis) {
  Rhomb const rhomb(200);
  SimulationOptions options;
  options.tracks = many;
  options.transport.max_steps = 3;
  Results const results = Simulator(GetParam(), rhomb.bench).run(FlashEvents{rhomb.source, many}, options);
  std::vector<double> cosines;
  for (std::size_t i = 0; i < many; ++i) {
    Photon const& before = results.track_points[4 * i + 2];
    Photon const& after = results.track_points[4 * i + 3];
    if ((before.flags & flag::scattered) != 0 || (after.flags & flag::scattered) == 0) continue;
    double const cosine = cosines.emplace_back(dot(before.direction, after.direction));
    ASSERT_NEAR(after.circular, before.circular * 2 * cosine / (1 + cosine * cosine), 2e-3);
  }
  EXPECT_TRUE(follows(cosines, [](double c) { return (4 + 3 * c + c * c * c) / 8; }));
}

/// Reflectance and transmittance by the characteristic matrix, in double precision.
std::pair<double, double> film_by_matrix(double n1, std::complex<double> n2, double n3, double thickness,
                                         double in, bool p) {
  using Complex = std::complex<double>;
  auto const cosine = [&](Complex n) { return std::sqrt(n * n - square(n1 * std::sin(in))) / n; };
  auto const admittance = [&](Complex n) { return p ? n / cosine(n) : n * cosine(n); };
  Complex const phase = 2 * pi * thickness / 400 * n2 * cosine(n2);
  Complex const i(0, 1);
  Complex const b = std::cos(phase) - i * std::sin(phase) * admittance(n3) / admittance(n2);
  Complex const c = std::cos(phase) * admittance(n3) - i * std::sin(phase) * admittance(n2);
  Complex const y = admittance(n1);
  return {std::norm((y * b - c) / (y * b + c)), 4 * y.real() * admittance(n3).real() / std::norm(y * b + c)};
}

TEST_P(Fresnel, ThinFilmsAgreeWithTheMatrixMethod) {
  for (double const in : {0.0, 0.5, 1.0}) {
    for (bool const p : {false, true}) {
      for (bool const transmissive : {true, false}) {
        auto const [reflectance, transmittance] = film_by_matrix(1.5, {2.7, 1.5}, 1, 20, in, p);
        Bench const bench =
            interface(1.5, 1, Surface{"", ThinFilmSurface{2.7, 1.5, 20, 0.4, transmissive, 0.25}});
        auto const photons = after_steps(GetParam(), bench, oblique_beam(in, p ? pi / 2 : 0), many);
        EXPECT_TRUE(is_share(having(photons, flag::reflected_specular).size(), many, 0.75 * reflectance));
        EXPECT_TRUE(is_share(having(photons, flag::reflected_diffuse).size(), many, 0.25 * reflectance));
        EXPECT_TRUE(is_share(having(photons, flag::transmitted).size(), many,
                             transmissive ? std::fabs(transmittance) : 0));
        EXPECT_TRUE(
            is_share(having(photons, flag::detected).size(), many, 0.4 * (1 - reflectance - transmittance)));
      }
    }
  }
}

TEST_P(Fresnel, AFilmOfNoThicknessIsTheBareBoundary) {
  Bench const film = interface(1.5, 1, Surface{"", ThinFilmSurface{2.7, 1.5, 0}});
  for (auto const& [in, outcome] : {std::pair{0.5, flag::transmitted},
                                    {0.5, flag::reflected_specular},
                                    {1.1, flag::reflected_specular}}) {
    Photon const bare =
        having(after_steps(GetParam(), interface(1.5, 1), oblique_beam(in, 0.6), 1000), outcome).at(0);
    Photon const coated = having(after_steps(GetParam(), film, oblique_beam(in, 0.6), 1000), outcome).at(0);
    EXPECT_TRUE(same_axis(coated.polarization, Vec3d(bare.polarization)));
    EXPECT_NEAR(coated.circular, bare.circular, 1e-4);
  }
}

}  // namespace
}  // namespace kodet::test
