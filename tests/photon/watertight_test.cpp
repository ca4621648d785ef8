#include "../support/optics.hpp"

namespace kodet::test {
namespace {

KODET_BACKEND_SUITE(Watertight);

/// $KODET_BOUNCES raises the count from 1e7.
std::uint64_t bounces() {
  char const* given = std::getenv("KODET_BOUNCES");
  return static_cast<std::uint64_t>(given != nullptr ? std::stod(given) : 1e7);
}

/// Photons from `start` toward every vertex and edge of `mesh`, along the axes, and anywhere.
struct Aimed {
  std::vector<Vec3d> positions;
  std::vector<Vec3f> directions;
  std::vector<float> wavelengths;

  Aimed(Mesh const& mesh, Transform const& place, Vec3d start, std::size_t count)
      : positions(count, place(start)), wavelengths(count, 400) {
    for (std::size_t i = 0; i < count; ++i) {
      auto const& corners = mesh.triangles[i / 4 % mesh.triangles.size()];
      std::size_t const round = i / 4 / mesh.triangles.size();
      Vec3d const a = place(Vec3d(mesh.vertices[corners[round % 3]])) - positions[i];
      Vec3d const b = place(Vec3d(mesh.vertices[corners[(round + 1) % 3]])) - positions[i];
      auto const x = static_cast<double>(i);
      Vec3d const anywhere{std::sin(x), std::sin(2.3 * x), std::sin(3.7 * x)};
      Vec3d const axis = (round % 2 == 0 ? 1.0 : -1.0) * Matrix3().rows[i / 4 % 3];
      directions.emplace_back(
          std::array{a, a + (round < 3 ? 0.5 : square(anywhere.x)) * (b - a), axis, anywhere}[i % 4]);
      if (i % 8 == 2) positions[i] = positions[i] + anywhere;
    }
  }

  PhotonArrays arrays() const { return {{}, positions, directions, wavelengths}; }
};

std::uint64_t survivors(Backend backend, Bench const& bench, Aimed const& aimed, std::uint32_t steps) {
  SimulationOptions options;
  options.transport.max_steps = steps;
  options.keep_photons = FlagFilter{flag::unfinished};
  Results const results = Simulator(backend, bench).run(aimed.arrays(), options);
  return std::ranges::count(results.photons, steps, &Photon::steps);
}

TEST_P(Watertight, NoPhotonLeavesAClosedMirror) {
  Mesh shifted = make_sphere(90, 16);
  for (Vec3f& vertex : shifted.vertices) vertex.x += 30000;
  Transform const far_away{{30000.1, -0.3, 7}, rotation_from_z_to(normalized(Vec3d{1, 2, 3}))};
  std::vector<std::tuple<Mesh, Transform, Vec3d>> const cases{
      {make_box({100, 100, 100}), {}, {}},
      {make_box({64, 128, 32}), {{0, 30000, 0}}, {}},
      {make_sphere(100, 48), {}, {}},
      {make_sphere(100, 48), far_away, {}},
      {shifted, {}, {30000, 0, 0}},
      {make_extruded({{-9, -9}, {400, 0}, {-9, 9}, {-40, 60}, {-20, 0}, {-40, -60}}, 30), far_away, {}},
      {make_revolved({{0, -20}, {30, -20}, {0, 900}}, 7), {}, {}},
      {make_cylinder(30000, 60000, 100), {}, {}}};
  constexpr std::uint32_t steps = 250;
  std::size_t const photons = divide_up<std::uint64_t>(bounces(), steps * cases.size());
  for (auto const& [mesh, place, start] : cases) {
    Bench bench;
    bench.add({mesh, "world", "world", "mirror"}, place);
    EXPECT_EQ(survivors(GetParam(), bench, Aimed(mesh, place, start, photons), steps), photons)
        << mesh.triangles.size() << " triangles";
  }
}

TEST_P(Watertight, NoPhotonSlipsBetweenInstancesOrThroughAJunction) {
  // Six mirrors make a box at 30 m, and a block of glass fills its lower half.
  Vec3d const centre{30000.1, 0.7, -0.3};
  Bench bench;
  bench.materials.push_back({"glass", 1.5});
  bench.solids = {{"wall", {{sheet(50), "world", "world", "mirror"}}}};
  bench.placements = {{"wall", {}}};
  for (Vec3d const axis : Matrix3().rows) {
    for (double const sign : {-1, 1})
      bench.placements[0].transforms.push_back({centre + 50 * sign * axis, rotation_from_z_to(sign * axis)});
  }
  Mesh const block = make_box({100, 100, 50});
  Transform const lowered{centre - Vec3d{0, 0, 25}};
  bench.add({block, "glass", "world"}, lowered);
  std::size_t const photons = bounces() / 1000;
  EXPECT_EQ(survivors(GetParam(), bench, Aimed(block, lowered, {0, 0, 50}, photons), 100), photons);
}

}  // namespace
}  // namespace kodet::test
