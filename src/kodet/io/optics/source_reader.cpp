#include <kodet/io/optics/source_reader.hpp>
#include <kodet/io/optics/value_reader.hpp>

namespace kodet {
namespace {

WavelengthRange read_range(TomlValue const& value) {
  auto const ends = value.is_list() ? value.list(2) : std::vector{value, value};
  auto const a = static_cast<float>(ends[0].finite_number());
  auto const b = static_cast<float>(ends[1].finite_number());
  return {std::min(a, b), std::max(a, b)};
}

Flash read_flash(TomlValue const& table, bool is_beam) {
  table.allow_keys({"kind", "position", "time", "direction", "wavelength", "polarization"});
  Flash flash;
  if (is_beam) {
    flash.direction = Vec3f(ValueReader::vector(table.at("direction")));
  } else if (auto const direction = table.find("direction")) {
    direction->refuse("an isotropic source has no direction; a beam has");
  }
  WavelengthRange const range = read_range(table.at("wavelength"));
  flash.shortest_wavelength = range.shortest;
  flash.longest_wavelength = range.longest;
  if (auto const polarization = table.find("polarization"))
    flash.polarization = Vec3f(ValueReader::vector(*polarization));
  return flash;
}

Track read_track(TomlValue const& table) {
  table.allow_keys(
      {"kind", "position", "time", "direction", "length", "beta", "charge", "energy_loss", "wavelength"});
  Track track{.direction = Vec3f(ValueReader::vector(table.at("direction"))),
              .length = table.at("length").finite_number()};
  ValueReader::read_number(table, "beta", track.beta);
  ValueReader::read_number(table, "charge", track.charge);
  ValueReader::read_number(table, "energy_loss", track.energy_loss);
  if (auto const range = table.find("wavelength")) track.cherenkov = read_range(*range);
  return track;
}

}  // namespace

Source read_source(TomlValue const& table) {
  std::string const kind = ValueReader::choice(table.at("kind"), {"isotropic", "beam", "track"});
  Source source = kind == "track" ? Source(read_track(table)) : Source(read_flash(table, kind == "beam"));
  std::visit(
      [&](auto& light) {
        if (auto const position = table.find("position")) light.position = ValueReader::vector(*position);
        ValueReader::read_number(table, "time", light.time);
        at_place(table.place(), [&] { light.validate(); });
      },
      source);
  return source;
}

}  // namespace kodet
