#include <kodet/io/optics/material_reader.hpp>
#include <kodet/io/optics/scene_file.hpp>
#include <kodet/io/optics/solid_reader.hpp>
#include <kodet/io/optics/source_reader.hpp>
#include <kodet/photon/name_index.hpp>

namespace kodet {
namespace {

constexpr int scene_format_version = 1;

DaqResponse read_daq(ValueReader& reader, TomlValue const& table) {
  table.allow_keys({"time_sigma", "time_response", "charge_mean", "charge_sigma", "charge_response"});
  DaqResponse daq;
  ValueReader::read_number(table, "time_sigma", daq.time_sigma);
  reader.read_spectrum(table, "time_response", daq.time_response);
  ValueReader::read_number(table, "charge_mean", daq.charge_mean);
  ValueReader::read_number(table, "charge_sigma", daq.charge_sigma);
  reader.read_spectrum(table, "charge_response", daq.charge_response);
  at_place(table.place(), [&] { daq.validate(); });
  return daq;
}

}  // namespace

SceneFile read_scene_file(Path const& path) { return read_scene(TomlValue(read_toml(path)), path); }

SceneFile read_scene(TomlValue const& root, Path const& path) {
  if (auto const version = root.find("format_version");
      version && version->integer(1, 1 << 30) > scene_format_version) {
    version->refuse("the file is for a newer kodet; this one reads version ", scene_format_version);
  }
  root.allow_keys(
      {"format_version", "world", "materials", "surfaces", "volumes", "solids", "place", "daq", "source"});

  ValueReader reader(path);
  SceneFile file;
  SceneDescription& scene = file.scene;
  for (auto const& [name, table] : root.at("materials").members())
    scene.materials.push_back(read_material(reader, name, table));
  if (auto const surfaces = root.find("surfaces")) {
    for (auto const& [name, table] : surfaces->members())
      scene.surfaces.push_back(read_surface(reader, name, table));
  }
  scene.world = root.at("world").string();
  at_place(root.at("world").place(), [&] { NameIndex("material", scene.materials)(scene.world); });
  if (auto const volumes = root.find("volumes")) scene.volumes = read_volumes(*volumes, scene);
  scene.solids = read_solids(reader, root.at("solids"), scene);
  scene.placements = read_placements(reader, root.at("place"), scene);
  if (auto const daq = root.find("daq")) file.daq = read_daq(reader, *daq);
  if (auto const source = root.find("source")) file.source = read_source(*source);
  file.files = reader.files();
  return file;
}

}  // namespace kodet
