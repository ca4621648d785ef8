#include <numeric>

#include <kodet/geometry/shapes.hpp>
#include <kodet/io/optics/color_reader.hpp>
#include <kodet/io/optics/mesh_file.hpp>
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

std::vector<Point2> read_points(TomlValue const& list) {
  std::vector<Point2> points;
  for (TomlValue const& pair : list.list())
    points.push_back({pair.list(2)[0].finite_number(), pair.list(2)[1].finite_number()});
  return points;
}

Mesh read_part_mesh(ValueReader& reader, TomlValue const& part) {
  auto const allow = [&](std::vector<std::string_view> keys) {
    keys.insert(keys.end(), {"inside", "outside", "surface", "color"});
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

std::vector<Transform> read_transforms(Path const& path) {
  Table const table(path);
  if (table.rows() == 0) throw InputError(path.string(), ": has no rows of numbers");
  std::vector<std::size_t> columns;
  if (table.header().empty()) {
    if (table.columns() != 3 && table.columns() != 12) {
      throw InputError(table.place(0), ": has ", table.columns(),
                       " columns and no header; expected x,y,z and optionally r00 to r22");
    }
    columns.resize(table.columns());
    std::iota(columns.begin(), columns.end(), 0);
  } else {
    columns = {table.column("x"), table.column("y"), table.column("z")};
    // Nine further columns under other names are more likely a rotation than not.
    bool turned = table.columns() >= 12;
    for (int i = 0; i < 9; ++i) turned = turned || table.find_column(text('r', i / 3, i % 3));
    for (int i = 0; i < 9 && turned; ++i) columns.push_back(table.column(text('r', i / 3, i % 3)));
  }

  std::vector<Transform> transforms(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    auto const vector_at = [&](std::size_t first) {
      return Vec3d{table.finite_number(row, columns[first]), table.finite_number(row, columns[first + 1]),
                   table.finite_number(row, columns[first + 2])};
    };
    transforms[row].position = vector_at(0);
    if (columns.size() > 3) transforms[row].rotation = {{vector_at(3), vector_at(6), vector_at(9)}};
    at_place(table.place(row), [&] { validate(transforms[row]); });
  }
  return transforms;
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

}  // namespace

Solid read_solid(ValueReader& reader, std::string const& name, TomlValue const& table,
                 SceneDescription const& scene) {
  table.allow_keys({"parts"});
  NameIndex const materials("material", scene.materials);
  NameIndex const surfaces("surface", scene.surfaces);
  Solid solid{name, {}};
  for (TomlValue const& part : table.at("parts").list()) {
    solid.parts.push_back({read_part_mesh(reader, part), known_name(part.at("inside"), materials),
                           known_name(part.at("outside"), materials),
                           part.find("surface") ? known_name(part.at("surface"), surfaces) : ""});
    if (auto const color = part.find("color")) solid.parts.back().color = read_color(*color);
  }
  if (solid.parts.empty()) table.refuse("has no parts");
  return solid;
}

std::vector<Placement> read_placements(ValueReader& reader, TomlValue const& list,
                                       SceneDescription const& scene) {
  NameIndex const solids("solid", scene.solids);
  std::vector<Placement> placements;
  for (TomlValue const& table : list.list()) {
    table.allow_keys({"solid", "transforms", "position", "rotation", "channels"});
    auto const file = table.find("transforms");
    if (file && (table.find("position") || table.find("rotation")))
      table.refuse("give transforms, or position and rotation, not both");
    placements.push_back({known_name(table.at("solid"), solids),
                          file ? read_transforms(reader.path(*file)) : std::vector{read_transform(table)},
                          table.find("channels") && table.at("channels").boolean()});
  }
  if (placements.empty()) list.refuse("no solid is placed");
  return placements;
}

}  // namespace kodet
