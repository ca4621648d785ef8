#include "detectors.hpp"

#include <kodet/geometry/shapes.hpp>

namespace kodet::bench {
namespace {

constexpr double tube_radius = 125;
constexpr double tube_pitch = 400;

SceneDescription in_water() {
  SceneDescription scene{"water"};
  scene.materials = {{.name = "water",
                      .refractive_index = {{300, 1.36}, {600, 1.33}},
                      .absorption_length = {{300, 4e4}, {420, 1e5}, {600, 5e3}},
                      .scattering_length = {{300, 3e4}, {600, 4e5}}},
                     {.name = "glass", .refractive_index = 1.49, .absorption_length = 1000},
                     {.name = "vacuum"}};
  scene.surfaces = {{"cathode", SimpleSurface{.detect = 0.25, .absorb = 0.55, .reflect_specular = 0.2}},
                    {"mirror", SimpleSurface{.absorb = 0.1, .reflect_specular = 0.9}},
                    {"wall", SimpleSurface{.absorb = 0.95, .reflect_diffuse = 0.05}}};
  return scene;
}

/// A glass bulb with a cathode inside it and a cone in front, looking along z.
Solid tube(std::string const& name, double radius, int segments) {
  std::vector<Point2> cone;
  for (int i = 0; i <= 4; ++i) cone.push_back({radius * (1.02 + 0.2 * std::sqrt(i / 4.0)), radius * 0.3 * i});
  return {name,
          {{make_sphere(radius, segments), "glass", "water"},
           {make_sphere(0.97 * radius, segments), "vacuum", "glass", "cathode"},
           {make_revolved(cone, segments), "water", "water", "mirror"}}};
}

Transform facing(Vec3d position, Vec3d direction) { return {position, rotation_from_z_to(direction)}; }

double radius_for(int tubes) { return tube_pitch * std::sqrt(tubes / (4 * pi)) + 4 * tube_radius; }

/// Tubes on a Fibonacci lattice, inside a wall.
Detector sphere_of_tubes(int tubes, int segments) {
  double const radius = radius_for(tubes);
  SceneDescription scene = in_water();
  scene.solids = {tube("tube", tube_radius, segments),
                  {"wall", {{make_sphere(radius + 3 * tube_radius), "water", "water", "wall"}}}};
  scene.placements = {{"tube", {}, true}, {"wall"}};
  for (int i = 0; i < tubes; ++i) {
    double const z = 1 - (2 * i + 1.0) / tubes;
    double const angle = i * pi * (3 - std::sqrt(5));
    Vec3d const outward{std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
    scene.placements[0].transforms.push_back(facing(radius * outward, -outward));
  }
  return {scene, {{radius / 3, 0, 0}, 0, 350, 500}};
}

Mesh all_copies(Mesh const& mesh, std::vector<Transform> const& transforms) {
  Mesh result;
  for (Transform const& transform : transforms) {
    auto const first = static_cast<std::uint32_t>(result.vertices.size());
    for (Vec3f const vertex : mesh.vertices) result.vertices.emplace_back(transform(Vec3d(vertex)));
    for (auto const& [a, b, c] : mesh.triangles)
      result.triangles.push_back({first + a, first + b, first + c});
  }
  return result;
}

Detector crystal_array(int side, double gap, Geant4Surface const& wrapping) {
  constexpr double width = 3.125;
  SceneDescription scene{"air"};
  scene.materials = {{.name = "air"},
                     {.name = "crystal",
                      .refractive_index = {{300, 1.86}, {600, 1.8}},
                      .absorption_length = {{300, 200}, {600, 600}}}};
  scene.surfaces = {{"wrapping", wrapping},
                    {"window", Geant4Surface{.metal = true, .reflectivity = 0, .efficiency = 0.4}}};
  scene.volumes = {{"hall"}, {"crystal", "hall", "wrapping", {{"sensor", "window"}}}, {"sensor", "hall"}};
  auto const box = [](std::string const& name, Vec3d size, std::string const& material) {
    return Solid{name, {{.mesh = make_box(size), .inside = material, .outside = "air", .volume = name}}};
  };
  scene.solids = {box("crystal", {width, width, 20}, "crystal"), box("sensor", {width, width, 1}, "air"),
                  box("hall", {10.0 * side, 10.0 * side, 100}, "air")};
  scene.placements = {{"crystal", {}}, {"sensor", {}, true}, {"hall"}};
  // Like most lengths in a real file, this offset is no float.
  auto const offset = [&](int i) { return (i - side / 2.0) * (width + gap) + 0.1; };
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      scene.placements[0].transforms.push_back({{offset(row), offset(column), 0}});
      scene.placements[1].transforms.push_back({{offset(row), offset(column), 10.5}});
    }
  }
  return {scene, {{offset(side / 2), offset(side / 2), 0}, 0, 400, 440}};
}

}  // namespace

Detector scintillator(int tubes) {
  Detector detector = sphere_of_tubes(tubes, 32);
  double const radius = 0.75 * radius_for(tubes);
  Component const dye{{{340, 5}, {390, 50}, {410, 3000}, {450, 1e5}},
                      0.9,
                      Spectrum{{380, 0}, {400, 1}, {425, 1}, {480, 0}},
                      2};
  detector.scene.materials.push_back({.name = "liquid",
                                      .refractive_index = 1.5,
                                      .scattering_length = radius / 4,
                                      .components = {dye, {.absorption_length = 20 * radius}}});
  detector.scene.solids.push_back(
      {"vessel",
       {{make_sphere(radius + 50, 128), "glass", "water"}, {make_sphere(radius, 128), "liquid", "glass"}}});
  detector.scene.placements.push_back({"vessel"});
  return detector;
}

Detector fibre(int length) {
  SceneDescription scene = in_water();
  scene.world = "vacuum";
  scene.materials.push_back({.name = "core", .refractive_index = 1.59, .absorption_length = 3500});
  scene.solids = {{"fibre",
                   {{make_cylinder(0.47, length), "core", "glass"},
                    {make_cylinder(0.5, length + 0.1), "glass", "vacuum"}}},
                  {"sensor", {{make_box({3, 3, 1}), "glass", "vacuum", "cathode"}}}};
  scene.placements = {{"fibre"}, {"sensor", {{{0, 0, length / 2.0 + 1}}, {{0, 0, -length / 2.0 - 1}}}, true}};
  return {scene, {{0.2, 0.1, 0}, 0, 450, 550}};
}

Detector single_mesh(int tubes) {
  Detector detector = sphere_of_tubes(tubes, 50);
  Placement& placement = detector.scene.placements[0];
  for (Part& part : detector.scene.solids[0].parts) part.mesh = all_copies(part.mesh, placement.transforms);
  placement.transforms = {{}};
  return detector;
}

Detector tank(int tubes) {
  // As tall as it is wide, so that its area is 6 pi r^2.
  double const radius = tube_pitch * std::sqrt(tubes / (6 * pi));
  SceneDescription scene = in_water();
  for (double const size : {1.0, 0.8, 0.3}) {
    std::string const name = std::to_string(size);
    scene.solids.push_back(tube(name, size * tube_radius, 32));
    scene.placements.push_back({name, {}, true});
  }
  std::size_t placed = 0;
  auto const place = [&](Vec3d position, Vec3d direction) {
    scene.placements[placed++ % 3].transforms.push_back(facing(position, direction));
  };
  int const around = static_cast<int>(2 * pi * radius / tube_pitch);
  int const rows = static_cast<int>(2 * radius / tube_pitch) - 1;
  auto const offset = [&](int row) { return tube_pitch * (row - (rows - 1) / 2.0); };
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < around; ++i) {
      Vec3d const outward{std::cos(2 * pi * i / around), std::sin(2 * pi * i / around), 0};
      place(radius * outward + Vec3d{0, 0, offset(row)}, -outward);
    }
    for (int column = 0; column < rows; ++column) {
      if (std::hypot(offset(row), offset(column)) > radius - tube_pitch) continue;
      for (double const side : {-1, 1}) place({offset(row), offset(column), side * radius}, {0, 0, -side});
    }
  }
  scene.solids.push_back({"wall", {{make_cylinder(radius, 2 * radius, 256), "water", "water", "wall"}}});
  scene.placements.push_back({"wall"});
  return {scene, {{radius / 3, 0, radius / 2}, 0, 350, 500}};
}

Detector coated_tubes(int tubes) {
  Detector detector = sphere_of_tubes(tubes, 32);
  detector.scene.surfaces[0].model = ThinFilmSurface{
      .eta = {{350, 2.0}, {500, 3.0}}, .k = {{350, 1.7}, {500, 1.0}}, .thickness = 25, .detect = 0.5};
  DichroicSurface filter;
  for (double const angle : {0.0, 0.5, 1.0, 1.5}) {
    double const edge = 450 - 40 * angle;
    filter.angles.push_back(angle);
    filter.reflect.push_back({{edge - 10, 0.97}, {edge + 10, 0.03}});
    filter.transmit.push_back({{edge - 10, 0.01}, {edge + 10, 0.95}});
  }
  detector.scene.surfaces[1].model = filter;
  return detector;
}

Detector touching_crystals(int side) { return crystal_array(side, 0, {.metal = true, .reflectivity = 0.97}); }

Detector ground_crystals(int side) {
  return crystal_array(side, 0.2,
                       {.finish = Finish::ground_back_painted,
                        .sigma_alpha = 0.1,
                        .reflectivity = 0.97,
                        .lobe = 1,
                        .gap_index = Spectrum(1)});
}

}  // namespace kodet::bench
