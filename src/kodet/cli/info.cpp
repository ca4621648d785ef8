#include <iostream>
#include <map>

#include <CLI/CLI.hpp>

#include <kodet/cli/info.hpp>
#include <kodet/core/error.hpp>
#include <kodet/core/version.hpp>
#include <kodet/daq/simulator.hpp>
#include <kodet/io/optics/scene_file.hpp>
#include <kodet/io/text.hpp>
#include <kodet/photon/part_surfaces.hpp>

namespace kodet::cli {
namespace {

template <class Named>
std::string names_of(std::vector<Named> const& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (Named const& item : items) names.push_back(item.name);
  return names.empty() ? "none" : joined(names);
}

std::string describe(Vec3d point) { return text('(', point.x, ", ", point.y, ", ", point.z, ") mm"); }

std::string describe(Source const& source) {
  if (auto const* track = std::get_if<Track>(&source))
    return text("track of ", track->length, " mm from ", describe(track->position));
  auto const& flash = std::get<Flash>(source);
  return text(flash.direction ? "beam" : "isotropic", " at ", describe(flash.position), ", ",
              flash.shortest_wavelength, " to ", flash.longest_wavelength, " nm");
}

void print_scene(std::string const& path, Backend backend) {
  SceneFile const file = read_scene_file(path);
  SceneDescription const& scene = file.scene;
  std::size_t const bytes = at_place(path, [&] { return Simulator(backend, scene, file.daq).scene_bytes(); });
  std::cout << '\n'
            << path << "\n  world      " << scene.world << "\n  materials  " << names_of(scene.materials)
            << "\n  surfaces   " << names_of(scene.surfaces) << '\n';

  std::map<std::string, std::uint64_t> copies;
  for (Placement const& placement : scene.placements) copies[placement.solid] += placement.transforms.size();
  PartSurfaces const surfaces(scene);
  std::uint64_t placed_triangles = 0;
  for (Solid const& solid : scene.solids) {
    std::cout << "  solid      " << solid.name << ", placed " << copies[solid.name] << " times\n";
    for (Part const& part : solid.parts) {
      placed_triangles += copies[solid.name] * part.mesh.triangles.size();
      std::string const names = joined(surfaces.of(part));
      std::cout << "               " << part.mesh.triangles.size() << " triangles, " << part.inside << " in "
                << part.outside << (names.empty() ? "" : ", surface " + names) << '\n';
    }
  }
  std::cout << "  triangles  " << placed_triangles << " as placed\n  channels   " << scene.channels()
            << "\n  source     " << (file.source ? describe(*file.source) : "none") << "\n  memory     "
            << std::setprecision(3) << static_cast<double>(bytes) / 1e6 << " MB on " << to_string(backend)
            << '\n';
}

}  // namespace

void add_info(CLI::App& app) {
  auto const scene = std::make_shared<std::string>();
  CLI::App& command = add_command(
      app, "info", "Say which back ends are present, and what is in a scene", [scene](Backend chosen) {
        std::cout << "kodet " << version() << " on Kokkos " << kokkos_version() << '\n';
        for (Backend const backend : available_backends()) {
          std::cout << "  back end   " << to_string(backend) << " (" << kodet::describe(backend) << ")\n";
        }
        if (!scene->empty()) print_scene(*scene, chosen);
      });
  command.add_option("scene", *scene, "A scene, as a TOML file");
}

}  // namespace kodet::cli
