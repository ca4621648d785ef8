#include <kodet/io/optics/scene_file.hpp>
#include <kodet/pdf/first_guess.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "tree.hpp"

namespace kodet::python {
namespace {

SceneFile load_scene(Dict const& given) {
  auto const path = Options(given).get<Path>("path");
  SceneFile file;
  on_new_thread([&] { file = read_scene_file(path); });
  return file;
}

Dict load_tree(Dict const& given) {
  return nb::borrow<Dict>(from_toml(read_toml(Options(given).get<Path>("path"))));
}

void set_mesh(SceneDescription& scene, Options const& given) {
  Arguments arrays;
  auto const name = given.get<std::string>("solid");
  auto const part = given.get<std::size_t>("part");
  auto const vertices = arrays.on_host<Vec3f, float>(given["vertices"]);
  auto const triangles = arrays.on_host<std::array<std::uint32_t, 3>, std::int32_t>(given["triangles"]);
  on_new_thread([&] {
    for (Solid& solid : scene.solids) {
      if (solid.name != name) continue;
      Mesh& mesh = solid.parts.at(part).mesh;
      mesh = {{vertices.begin(), vertices.end()}, {triangles.begin(), triangles.end()}};
      at_place(text("solids.", name, ".parts"), [&] { mesh.validate(); });
    }
  });
}

void set_transforms(SceneDescription& scene, Options const& given) {
  Arguments arrays;
  Placement& placement = scene.placements.at(given.get<std::size_t>("placement"));
  auto const transforms = arrays.on_host<Transform, double>(given["transforms"]);
  placement.transforms.assign(transforms.begin(), transforms.end());
  if (given.has("report_to")) {
    auto const channels = arrays.on_host<std::int32_t>(given["report_to"]);
    placement.report_to.assign(channels.begin(), channels.end());
  }
  std::size_t copy = 0;
  try {
    for (; copy < transforms.size(); ++copy) validate(transforms[copy]);
  } catch (InputError const& error) {
    throw InputError("copy ", copy, " of '", placement.solid, "': ", error.what());
  }
}

/// Meshes and transforms that are arrays have small stand-ins in the tree, which they then replace.
SceneFile build_scene(Dict const& given) {
  Options const options(given);
  toml::table const tree = to_toml(options["tree"]);
  auto const origin = options.get<Path>("origin");
  SceneFile file;
  on_new_thread([&] { file = read_tree([&] { return read_scene(TomlValue(tree), origin); }); });
  for (nb::handle const mesh : options["meshes"]) set_mesh(file.scene, Options(nb::cast<nb::dict>(mesh)));
  for (nb::handle const copies : options["transforms"])
    set_transforms(file.scene, Options(nb::cast<nb::dict>(copies)));
  return file;
}

nb::any channel_positions(SceneFile const& file) {
  std::vector<double> values;
  for (Vec3d const centre : channel_centres(file.scene))
    values.insert(values.end(), {centre.x, centre.y, centre.z});
  std::size_t const count = values.size() / 3;
  return nb::borrow<nb::any>(to_numpy(std::move(values), {count, 3}));
}

}  // namespace

void bind_scene(nb::module_& module) {
  nb::class_<SceneFile>(module, "Scene")
      .def("channels", [](SceneFile const& file) { return file.scene.channels(); })
      .def("channel_positions", channel_positions);
  module.def("load_scene", load_scene);
  module.def("load_tree", load_tree);
  module.def("build_scene", build_scene);
}

}  // namespace kodet::python
