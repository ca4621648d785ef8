#include <kodet/io/optics/value_reader.hpp>
#include <kodet/io/table.hpp>
#include <kodet/io/text.hpp>

namespace kodet {
namespace {

bool names_wavelength(std::string const& name) {
  return name.starts_with("wavelength") || name.starts_with("lambda") || name == "nm" || name == "wl";
}

std::vector<Spectrum::Point> read_points(Path const& path) {
  Table const table(path);
  if (table.rows() == 0) throw InputError(path.string(), ": has no rows of numbers");
  if (table.columns() != 2) throw InputError(table.place(0), ": has ", table.columns(), " columns, not 2");
  auto const& header = table.header();
  std::size_t const x =
      !header.empty() && names_wavelength(header[1]) && !names_wavelength(header[0]) ? 1 : 0;
  if (!header.empty() && header[x].find("energy") != std::string::npos) {
    throw InputError(path.string(), ": is tabulated by '", header[x], "'; kodet needs the wavelength in nm");
  }
  std::vector<Spectrum::Point> points;
  for (std::size_t row = 0; row < table.rows(); ++row)
    points.push_back({table.finite_number(row, x), table.number(row, 1 - x)});
  return points;
}

}  // namespace

Path ValueReader::path(TomlValue const& value) {
  Path file = files_.front().parent_path() / value.string();
  at_place(value.place(), [&] { require_readable(file); });
  files_.push_back(file);
  return file;
}

Spectrum ValueReader::spectrum(TomlValue const& value) {
  if (value.is_number()) return value.number();
  std::vector<Spectrum::Point> points;
  if (value.is_string()) {
    points = read_points(path(value));
  } else if (value.is_list()) {
    for (TomlValue const& pair : value.list())
      points.push_back({pair.list(2)[0].finite_number(), pair.list(2)[1].number()});
  } else {
    value.refuse("expected a number, a list of [wavelength, value] pairs or the name of a file");
  }
  return at_place(value.place(), [&] { return Spectrum(points); });
}

Vec3d ValueReader::vector(TomlValue const& value) {
  auto const parts = value.list(3);
  return {parts[0].finite_number(), parts[1].finite_number(), parts[2].finite_number()};
}

std::string ValueReader::choice(TomlValue const& value, std::vector<std::string_view> const& choices) {
  std::string given = lowercase(value.string());
  if (std::ranges::find(choices, given) != choices.end()) return given;
  std::string known;
  for (std::string_view const name : choices) known += text(known.empty() ? "" : ", ", name);
  value.refuse("'", value.string(), "' is none of ", known);
}

}  // namespace kodet
