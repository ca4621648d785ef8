#include <kodet/seeding/generator.hpp>

#include "../support/testing.hpp"

namespace kodet::seeding {
namespace {

TEST(Truth, CountsFakesAndParticlesWithThreePoints) {
  std::vector<std::uint64_t> const ids{7, 7, 7, 7, 8, 8, 8, 9, 9, 0, 0, 0};
  std::vector<Seed> const seeds{{0, 1, 2}, {1, 2, 3}, {4, 5, 7}, {9, 10, 11}};
  Performance const all = measure_performance(seeds, ids);
  EXPECT_EQ(all.fakes, 2U);
  EXPECT_EQ(all.particles, 2U);
  EXPECT_EQ(all.found, 1U);

  std::vector<Particle> const particles{{7, 900, 0, 0}, {8, 1100, -2, 0.5}, {9, 5000, 0, 0}};
  Performance const hard = measure_performance(seeds, ids, particles);
  EXPECT_EQ(hard.particles, 1U);
  EXPECT_EQ(hard.found, 0U);
}

TEST(Generator, RepeatsForOneSeedAndUsesBarrelDiscsAndNoise) {
  GeneratorOptions options;
  Event const event = generate_event(options);
  EXPECT_EQ(event.particle_ids, generate_event(options).particle_ids);
  EXPECT_EQ(std::ranges::count(event.particle_ids, 0), 500);
  EXPECT_EQ(event.points.front().z, -1500);
  EXPECT_GT(measure_performance({}, event.particle_ids).particles, 950U);
  options.seed = 1;
  EXPECT_NE(event.particle_ids, generate_event(options).particle_ids);
  options.barrel_radii.clear();
  EXPECT_REFUSED(generate_event(options), "barrel_radii");
}

}  // namespace
}  // namespace kodet::seeding
