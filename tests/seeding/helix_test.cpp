#include <random>

#include <kodet/seeding/host_seeder.hpp>

#include "../support/testing.hpp"
#include "samples.hpp"

namespace kodet::seeding {
namespace {

/// The textbook helix about its centre, at a distance `path` across the beam from its closest approach.
SpacePoint on_helix(TrackParameters const& track, double field, double path) {
  double const radius = track.pt / (0.299792458 * field * track.charge);  // Positive if clockwise.
  double const phi = track.phi, turned = phi - path / radius;
  double const centre_x = (radius - track.d0) * std::sin(phi), centre_y = (track.d0 - radius) * std::cos(phi);
  return {static_cast<float>(centre_x - radius * std::sin(turned)),
          static_cast<float>(centre_y + radius * std::cos(turned)),
          static_cast<float>(track.z0 + path * std::sinh(double{track.eta}))};
}

std::vector<TrackParameters> random_tracks() {
  std::mt19937 random(1);
  auto const real = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
  std::vector<TrackParameters> tracks(200);
  for (TrackParameters& track : tracks) {
    track = {600 * std::exp(real(0, 4)),
             real(-1, 1) < 0 ? -1 : 1,
             real(-2.5, 2.5),
             real(-3.14, 3.14),
             real(-2, 2),
             real(-150, 150)};
  }
  return tracks;
}

KODET_BACKEND_SUITE(Helix);

TEST_P(Helix, SeedsOfExactHelicesHaveTheirParameters) {
  for (double const field : {2.0, -1.5}) {
    Cuts cuts = pixel_cuts();
    cuts.bFieldInZ = field;
    HostSeeder seeder(GetParam(), cuts);
    for (TrackParameters const& track : random_tracks()) {
      std::vector const points{on_helix(track, field, 30), on_helix(track, field, 80),
                               on_helix(track, field, 160)};
      auto const fits = seeder.find(points).parameters;
      ASSERT_EQ(fits.size(), 1U);
      // The points are rounded to floats: 1e-5 mm, on a sagitta as small as 0.03 mm.
      EXPECT_NEAR(fits[0].pt, track.pt, 5e-4 * track.pt);
      EXPECT_EQ(fits[0].charge, track.charge);
      EXPECT_NEAR(fits[0].eta, track.eta, 2e-6);
      EXPECT_NEAR(fits[0].phi, track.phi, 2e-6);
      EXPECT_NEAR(fits[0].d0, track.d0, 5e-5);
      EXPECT_NEAR(fits[0].z0, track.z0, 2e-4);
    }
  }
}

TEST(HelixFit, APositiveChargeTurnsClockwiseInAFieldAlongZ) {
  // The force q v x B on a positive charge that moves along x points along -y.
  TrackParameters const fit = fit_helix({0, 0, 0}, {600, -200, 0}, {800, -400, 0}, 1);
  EXPECT_EQ(fit.charge, 1);
  EXPECT_FLOAT_EQ(fit.pt, 299.792458F);
  EXPECT_NEAR(fit.phi, 0, 1e-7);
}

TEST(Generator, PutsPointsOnTheHelix) {
  for (TrackParameters const& track : random_tracks()) {
    SpacePoint const expected = on_helix(track, 2, 150);
    SpacePoint const point = track_points(track, 2, {std::hypot(double{expected.x}, double{expected.y})})[0];
    EXPECT_NEAR(std::hypot(point.x - expected.x, point.y - expected.y, point.z - expected.z), 0, 3e-4);
  }
  EXPECT_FALSE(point_at_radius({50, 1, 0, 0, 0, 0}, 2, 170));
}

}  // namespace
}  // namespace kodet::seeding
