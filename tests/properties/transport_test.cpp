#include "../support/draw.hpp"
#include "../support/optics.hpp"

namespace kodet::test {
namespace {

Spectrum random_spectrum(Draw& draw, double low, double high) {
  std::vector<Spectrum::Point> points(draw.whole(2, 5));
  for (Spectrum::Point& point : points) point = {draw.real(250, 650), draw.scale(low, high)};
  return draw.chance() ? Spectrum(points) : Spectrum(points[0].value);
}

Spectrum random_band(Draw& draw) {
  return {{draw.real(300, 440), draw.real(0, 1)}, {draw.real(450, 600), 1}};
}

Material random_material(Draw& draw, std::string const& name) {
  Material material{name, draw.chance(0.2) ? Spectrum(1) : random_spectrum(draw, 1, 2.5)};
  if (draw.chance()) material.scattering_length = random_spectrum(draw, 100, 1e5);
  if (draw.chance()) {
    material.absorption_length = random_spectrum(draw, 100, 1e5);
  } else {
    material.components.resize(draw.whole(0, 3));
    for (Component& component : material.components)
      component = {random_spectrum(draw, 100, 1e5), draw.real(0, 1), random_band(draw), draw.real(0, 5)};
  }
  return material;
}

Surface random_surface(Draw& draw, std::string const& name) {
  auto const share = [&](double most) {
    return draw.chance(0.3) ? Spectrum(0) : random_spectrum(draw, 0.01, most);
  };
  switch (draw.whole(0, 3)) {
    case 0:
      return {name, SimpleSurface{share(0.25), share(0.25), share(0.25), share(0.25)}};
    case 1:
      return {name, WlsSurface{share(0.33), share(1), random_band(draw), share(0.33), share(0.33)}};
    case 2:
      return {name, ThinFilmSurface{random_spectrum(draw, 0.2, 4), share(4), draw.scale(0.1, 1000), share(1),
                                    draw.chance(), share(1)}};
    default:
      return {name,
              DichroicSurface{{0, draw.real(0.1, 1.5)}, {share(0.5), share(0.5)}, {share(0.5), share(0.5)}}};
  }
}

/// Solids that may overlap, inside a closed box whose walls let nothing through.
Bench random_bench(Draw& draw) {
  Bench bench(random_material(draw, ""));
  for (int solid = draw.whole(1, 5); solid > 0; --solid) {
    std::string const name = text(solid);
    bench.materials.push_back(random_material(draw, name));
    bench.surfaces.push_back(random_surface(draw, name));
    double const size = draw.real(100, 500);
    Mesh const mesh = draw.chance()   ? make_box({size, size, draw.scale(1e-3, size)})
                      : draw.chance() ? make_sphere(size, draw.whole(3, 24))
                                      : make_cylinder(size / 2, size, draw.whole(3, 12));
    bench.add({mesh, name, "world", draw.chance() ? name : ""},
              {draw.point(draw.chance() ? 400 : 0), rotation_from_z_to(draw.direction())});
  }
  bench.surfaces.push_back({"wall", SimpleSurface{0.125, 0.125, 0.25, 0.5}});
  return bench.add_box(2000, "wall");
}

Flash random_flash(Draw& draw) {
  Flash source{draw.point(draw.chance() ? 300 : 0), 0, 300, 600};
  if (draw.chance()) source.direction = Vec3f(draw.direction());
  return source;
}

KODET_BACKEND_SUITE(AnyScene);

TEST_P(AnyScene, EachPhotonMeetsOneFateAndKeepsATransverseUnitPolarization) {
  for_each_case(60, [&](Draw& draw) {
    constexpr std::uint64_t photons = 1000;
    Bench const bench = random_bench(draw);
    SimulationOptions options;
    options.transport.seed = draw.whole(0, 1000);
    options.transport.max_steps = static_cast<std::uint32_t>(draw.scale(1, 300));
    options.transport.weighted = draw.chance(0.3);
    options.batch_size = draw.whole(100, 2000);
    options.keep_photons = FlagFilter{};
    options.tracks = 200;
    Results const results =
        Simulator(GetParam(), bench).run(FlashEvents{random_flash(draw), photons}, options);

    ASSERT_EQ(results.fates.total(), photons);
    ASSERT_EQ(results.photons.size(), photons);
    EXPECT_EQ(results.fates[Fate::escaped], 0);
    EXPECT_EQ(results.fates[Fate::detected], results.hits.size());
    for (std::size_t fate = 0; fate < fate_names.size(); ++fate) {
      auto const has_only_it = [&](Photon const& photon) {
        return (photon.flags & flag::any_fate) == 1 << fate;
      };
      EXPECT_EQ(std::ranges::count_if(results.photons, has_only_it), results.fates.counts[fate])
          << fate_names[fate];
    }
    for (auto const* states : {&results.photons, &results.track_points}) {
      for (Photon const& photon : *states) {
        ASSERT_EQ(photon.flags & flag::invalid, 0);
        ASSERT_NEAR(length(photon.direction), 1, 1e-6);
        ASSERT_NEAR(length(photon.polarization), 1, 1e-6);
        ASSERT_NEAR(dot(photon.direction, photon.polarization), 0, 1e-6);
        ASSERT_LE(std::fabs(photon.circular), 1 + 1e-6);
        ASSERT_LE(largest_magnitude(photon.position), 1000 + 1e-3);
        ASSERT_TRUE(photon.time >= 0 && photon.weight >= 0 && photon.weight <= 1);
      }
    }
  });
}

}  // namespace
}  // namespace kodet::test
