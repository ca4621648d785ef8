#pragma once

#include <kodet/daq/simulator.hpp>
#include <kodet/geometry/shapes.hpp>

#include "statistics.hpp"
#include "testing.hpp"

namespace kodet::test {

/// A square in the plane z = 0, whose outside is above it.
inline Mesh sheet(float half_width = 1000) {
  float const w = half_width;
  return {{{-w, -w, 0}, {w, -w, 0}, {w, w, 0}, {-w, w, 0}}, {{0, 1, 2}, {0, 2, 3}}};
}

/// A scene whose world is "world", with the surfaces "sensor", "black" and "mirror" at hand.
struct Bench : SceneDescription {
  explicit Bench(Material medium = {}) {
    world = medium.name = "world";
    materials = {medium};
    surfaces = {{"sensor", SimpleSurface{.detect = 1}},
                {"black", SimpleSurface{.absorb = 1}},
                {"mirror", SimpleSurface{.reflect_specular = 1}}};
  }

  /// Places one part as a solid of its own, and as the next channel.
  Bench& add(Part part, Transform const& transform = {}) {
    solids.push_back({text("solid ", solids.size()), {std::move(part)}});
    placements.push_back({solids.back().name, {transform}, true});
    return *this;
  }

  Bench& add_box(double size, std::string const& surface, Vec3d centre = {}) {
    return add({make_box({size, size, size}), "world", "world", surface}, {centre});
  }
};

/// The world above z = 0, a material of index `below` under it, and `surface` between them.
inline Bench interface(double above, double below, std::optional<Surface> surface = {}) {
  Bench bench({.name = "", .refractive_index = above});
  bench.materials.push_back({"below", below});
  if (surface) bench.surfaces.push_back({"tested", surface->model});
  return bench.add({sheet(1e4F), "below", "world", surface ? "tested" : ""});
}

inline Flash flash(Vec3d position = {}, float wavelength = 400) {
  return {position, 0, wavelength, wavelength};
}

inline Flash beam(Vec3d position, Vec3f direction, std::optional<Vec3f> polarization = {},
                  float wavelength = 400) {
  return {position, 0, wavelength, wavelength, direction, polarization};
}

/// A beam down onto z = 0 in the plane y = 0, polarised at `turn` from s (the y axis) toward p.
inline Flash oblique_beam(double incidence, double turn, float wavelength = 400) {
  Vec3d const direction{std::sin(incidence), 0, -std::cos(incidence)};
  Vec3d const s{0, 1, 0};
  return beam(Vec3d{3, 40, 0} - 10.0 * direction, Vec3f(direction),
              Vec3f(std::cos(turn) * s + std::sin(turn) * cross(direction, s)), wavelength);
}

/// Runs a flash and keeps every photon's final state.
inline Results shine(Backend backend, SceneDescription const& scene, Flash const& source,
                     std::uint64_t photons, TransportOptions const& transport = {}) {
  SimulationOptions options;
  options.transport = transport;
  options.keep_photons = FlagFilter{};
  return Simulator(backend, scene).run(FlashEvents{source, photons}, options);
}

inline std::vector<Photon> after_steps(Backend backend, SceneDescription const& scene, Flash const& source,
                                       std::uint64_t photons, std::uint32_t steps = 1) {
  return shine(backend, scene, source, photons, {.max_steps = steps}).photons;
}

inline std::vector<Photon> having(std::vector<Photon> photons, std::uint32_t flags) {
  std::erase_if(photons, [&](Photon const& photon) { return (photon.flags & flags) != flags; });
  return photons;
}

/// Whether two vectors are the same polarisation, whose sign means nothing.
inline testing::AssertionResult same_axis(Vec3f actual, Vec3d expected) {
  if (length(cross(Vec3d(actual), normalized(expected))) < 1e-4 && std::fabs(length(actual) - 1) < 1e-5)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the axis is (" << actual.x << ", " << actual.y << ", " << actual.z
                                     << ")";
}

/// Every process at once, around enough triangles that large batches are sorted.
inline Bench busy_detector() {
  Bench bench({.name = "",
               .refractive_index = {{300, 1.36}, {600, 1.33}},
               .scattering_length = 3000,
               .components = {{{{300, 500}, {450, 9000}}, 0.7, Spectrum{{380, 0}, {420, 1}, {500, 0}}, 2}}});
  bench.materials.push_back({.name = "glass", .refractive_index = 1.5, .absorption_length = 400});
  bench.surfaces.push_back({"film", ThinFilmSurface{2.5, 1.2, 25, 0.6, true, 0.2}});
  bench.surfaces.push_back({"wall", WlsSurface{0.4, 0.5, Spectrum{{450, 1}, {550, 1}}, 0.3, 0.3}});
  bench.surfaces.push_back({"filter", DichroicSurface{{0, 1}, {0.2, 0.6}, {0.7, 0.3}}});
  bench.solids.push_back(
      {"tube", {{make_sphere(150, 48), "glass", "world"}, {make_sphere(100, 24), "world", "glass", "film"}}});
  bench.placements.push_back({"tube", {}, true});
  for (int i = 0; i < 40; ++i) {
    Vec3d const axis{std::cos(i * 2.4) * std::sqrt(1 - square(i / 20.0 - 0.975)),
                     std::sin(i * 2.4) * std::sqrt(1 - square(i / 20.0 - 0.975)), i / 20.0 - 0.975};
    bench.placements.back().transforms.push_back({1000.0 * axis, rotation_from_z_to(axis)});
  }
  bench.add({sheet(200), "world", "world", "filter"}, {{0, 0, 700}});
  return bench.add({make_sphere(1300, 64), "world", "world", "wall"}).add_box(3000, "black");
}

}  // namespace kodet::test
