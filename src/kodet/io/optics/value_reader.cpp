#include <kodet/io/optics/spectrum_file.hpp>
#include <kodet/io/optics/value_reader.hpp>
#include <kodet/io/text.hpp>

namespace kodet {

Path ValueReader::path(TomlValue const& value) {
  Path file = files_.front().parent_path() / value.string();
  at_place(value.place(), [&] { require_readable(file); });
  files_.push_back(file);
  return file;
}

Spectrum ValueReader::spectrum(TomlValue const& value) {
  if (value.is_number()) return value.number();
  if (value.is_string() || value.is_table()) return spectrum_in_file(value);
  if (!value.is_list())
    value.refuse("expected a number, a list of [wavelength, value] pairs or the name of a file");
  std::vector<Spectrum::Point> points;
  for (TomlValue const& pair : value.list())
    points.push_back({pair.list(2)[0].finite_number(), pair.list(2)[1].number()});
  return at_place(value.place(), [&] { return Spectrum(points); });
}

Spectrum ValueReader::spectrum_in_file(TomlValue const& value) {
  if (value.is_string()) return read_spectrum_table(Table(path(value)), value.name());
  value.allow_keys({"file", "column"});
  Table const table(path(value.at("file")));
  TomlValue const column = value.at("column");
  return read_spectrum_table(table, value.name(),
                             column.is_string()
                                 ? table.column(Heading(column.string()).words)
                                 : column.integer(1, static_cast<std::int64_t>(table.columns())) - 1);
}

Vec3d ValueReader::vector(TomlValue const& value) {
  auto const parts = value.list(3);
  return {parts[0].finite_number(), parts[1].finite_number(), parts[2].finite_number()};
}

std::string ValueReader::choice(TomlValue const& value, std::vector<std::string_view> const& choices) {
  std::string given = lowercase(value.string());
  if (std::ranges::find(choices, given) != choices.end()) return given;
  value.refuse("'", value.string(), "' is none of ", joined(choices));
}

}  // namespace kodet
