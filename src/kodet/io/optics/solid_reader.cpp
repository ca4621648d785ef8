#include <kodet/geometry/shapes.hpp>
#include <kodet/io/optics/color_reader.hpp>
#include <kodet/io/optics/mesh_file.hpp>
#include <kodet/io/optics/placement_file.hpp>
#include <kodet/io/optics/solid_reader.hpp>
#include <kodet/io/table.hpp>
#include <kodet/photon/name_index.hpp>

namespace kodet {
namespace {

std::string known_name(TomlValue const& value, NameIndex const& index) {
  std::string name = value.string();
  at_place(value.place(), [&] { index(name); });
  return name;
}

std::string optional_name(TomlValue const& table, char const* key, NameIndex const& index) {
  auto const value = table.find(key);
  return value ? known_name(*value, index) : "";
}

std::vector<Point2> read_points(TomlValue const& list) {
  std::vector<Point2> points;
  for (TomlValue const& pair : list.list())
    points.push_back({pair.list(2)[0].finite_number(), pair.list(2)[1].finite_number()});
  return points;
}

Mesh read_part_mesh(ValueReader& reader, TomlValue const& part) {
  auto const allow = [&](std::vector<std::string_view> keys) {
    keys.insert(keys.end(),
                {"inside", "outside", "surface", "inward_surface", "outward_surface", "volume", "color"});
    part.allow_keys(keys);
  };
  auto const number = [&](char const* key) { return part.at(key).finite_number(); };
  auto const segments = [&] {
    return part.find("segments") ? static_cast<int>(part.at("segments").integer(3, 1'000'000))
                                 : default_segments;
  };
  auto const make = [&](auto const& maker, auto const&... arguments) {
    return at_place(part.place(), [&] { return maker(arguments...); });
  };

  if (!part.find("shape")) {
    allow({"mesh", "shape"});
    return read_mesh(reader.path(part.at("mesh")));
  }
  std::string const shape =
      ValueReader::choice(part.at("shape"), {"box", "cylinder", "sphere", "extruded", "revolved"});
  if (shape == "box") {
    allow({"shape", "size"});
    return make(make_box, ValueReader::vector(part.at("size")));
  }
  if (shape == "cylinder") {
    allow({"shape", "radius", "height", "segments"});
    return make(make_cylinder, number("radius"), number("height"), segments());
  }
  if (shape == "sphere") {
    allow({"shape", "radius", "segments"});
    return make(make_sphere, number("radius"), segments());
  }
  if (shape == "extruded") {
    allow({"shape", "outline", "height"});
    return make(make_extruded, read_points(part.at("outline")), number("height"));
  }
  allow({"shape", "profile", "segments"});
  return make(make_revolved, read_points(part.at("profile")), segments());
}

Transform read_transform(TomlValue const& table) {
  Transform transform;
  if (auto const position = table.find("position")) transform.position = ValueReader::vector(*position);
  if (auto const rotation = table.find("rotation")) {
    std::vector<TomlValue> const values = rotation->list();
    if (values.size() != 9 && !(values.size() == 3 && values[0].is_list()))
      rotation->refuse("expected a matrix: 3 rows of 3 numbers, or 9 numbers");
    for (std::size_t i = 0; i < 3; ++i) {
      transform.rotation.rows[i] =
          values.size() == 3 ? ValueReader::vector(values[i])
                             : Vec3d{values[3 * i].finite_number(), values[3 * i + 1].finite_number(),
                                     values[3 * i + 2].finite_number()};
    }
  }
  at_place(table.place(), [&] { validate(transform); });
  return transform;
}

std::vector<std::int32_t> read_channels(ValueReader& reader, TomlValue const& value, std::size_t copies) {
  constexpr std::int32_t most = 1 << 28;
  if (value.is_number()) {
    std::vector<std::int32_t> same(copies, static_cast<std::int32_t>(value.integer(-1, most)));
    return same;
  }
  Table const table(reader.path(value));
  if (table.rows() != copies) value.refuse("has ", table.rows(), " rows for ", copies, " copies");
  std::size_t const column = table.header().empty() && table.columns() == 1 ? 0 : table.column("channel");
  std::vector<std::int32_t> channels;
  for (std::size_t row = 0; row < copies; ++row) {
    double const channel = table.finite_number(row, column);
    if (channel < -1 || channel > most || channel != std::floor(channel))
      throw InputError(table.place(row), ": ", channel, " is no channel");
    channels.push_back(static_cast<std::int32_t>(channel));
  }
  return channels;
}

}  // namespace

std::vector<Volume> read_volumes(TomlValue const& tables, SceneDescription const& scene) {
  auto const members = tables.members();
  std::vector<Volume> volumes;
  volumes.reserve(members.size());
  for (auto const& member : members) volumes.push_back({member.first});
  NameIndex const known("volume", volumes);
  NameIndex const surfaces("surface", scene.surfaces);
  for (auto const& [name, table] : members) {
    table.allow_keys({"mother", "skin", "borders"});
    Volume& volume = volumes[known(name)];
    volume.mother = optional_name(table, "mother", known);
    volume.skin = optional_name(table, "skin", surfaces);
    auto const borders = table.find("borders");
    if (!borders) continue;
    for (auto const& border : borders->members()) {
      at_place(border.second.place(), [&] { known(border.first); });
      volume.borders[border.first] = known_name(border.second, surfaces);
    }
  }
  return volumes;
}

std::vector<Solid> read_solids(ValueReader& reader, TomlValue const& tables, SceneDescription const& scene) {
  NameIndex const materials("material", scene.materials);
  NameIndex const surfaces("surface", scene.surfaces);
  NameIndex const volumes("volume", scene.volumes);
  std::vector<Solid> solids;
  for (auto const& [name, table] : tables.members()) {
    table.allow_keys({"parts"});
    Solid& solid = solids.emplace_back(Solid{name, {}});
    for (TomlValue const& part : table.at("parts").list()) {
      auto const color = part.find("color");
      solid.parts.push_back(
          {read_part_mesh(reader, part), known_name(part.at("inside"), materials),
           known_name(part.at("outside"), materials), optional_name(part, "surface", surfaces),
           color ? std::optional(read_color(*color)) : std::nullopt,
           optional_name(part, "inward_surface", surfaces), optional_name(part, "outward_surface", surfaces),
           optional_name(part, "volume", volumes)});
    }
    if (solid.parts.empty()) table.refuse("has no parts");
  }
  return solids;
}

std::vector<Placement> read_placements(ValueReader& reader, TomlValue const& list,
                                       SceneDescription const& scene) {
  NameIndex const solids("solid", scene.solids);
  std::vector<Placement> placements;
  for (TomlValue const& table : list.list()) {
    table.allow_keys({"solid", "transforms", "position", "rotation", "channels", "report_to"});
    auto const file = table.find("transforms");
    if (file && (table.find("position") || table.find("rotation")))
      table.refuse("give transforms, or position and rotation, not both");
    placements.push_back({known_name(table.at("solid"), solids),
                          file ? read_placement_file(reader.path(*file)) : std::vector{read_transform(table)},
                          table.find("channels") && table.at("channels").boolean()});
    if (auto const value = table.find("report_to"))
      placements.back().report_to = read_channels(reader, *value, placements.back().transforms.size());
  }
  if (placements.empty()) list.refuse("no solid is placed");
  return placements;
}

}  // namespace kodet
