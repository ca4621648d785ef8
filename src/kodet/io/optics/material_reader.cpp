#include <kodet/io/optics/material_reader.hpp>

namespace kodet {
namespace {

Component read_component(ValueReader& reader, TomlValue const& table) {
  table.allow_keys(
      {"absorption_length", "reemit_probability", "emission_spectrum", "decay_time", "emission_time"});
  Component component{reader.spectrum(table.at("absorption_length"))};
  reader.read_spectrum(table, "reemit_probability", component.reemit_probability);
  reader.read_spectrum(table, "emission_spectrum", component.emission_spectrum);
  ValueReader::read_number(table, "decay_time", component.decay_time);
  reader.read_spectrum(table, "emission_time", component.emission_time);
  return component;
}

Scintillation read_scintillation(ValueReader& reader, TomlValue const& table) {
  table.allow_keys({"yield", "birks", "components"});
  Scintillation scintillation{table.at("yield").finite_number()};
  ValueReader::read_number(table, "birks", scintillation.birks);
  for (TomlValue const& entry : table.at("components").list()) {
    entry.allow_keys({"emission_spectrum", "fraction", "decay_time", "rise_time"});
    ScintillationComponent component{reader.spectrum(entry.at("emission_spectrum"))};
    ValueReader::read_number(entry, "fraction", component.fraction);
    ValueReader::read_number(entry, "decay_time", component.decay_time);
    ValueReader::read_number(entry, "rise_time", component.rise_time);
    scintillation.components.push_back(component);
  }
  return scintillation;
}

SimpleSurface read_simple(ValueReader& reader, TomlValue const& table) {
  table.allow_keys({"model", "detect", "absorb", "reflect_diffuse", "reflect_specular"});
  SimpleSurface surface;
  reader.read_spectrum(table, "detect", surface.detect);
  reader.read_spectrum(table, "absorb", surface.absorb);
  reader.read_spectrum(table, "reflect_diffuse", surface.reflect_diffuse);
  reader.read_spectrum(table, "reflect_specular", surface.reflect_specular);
  return surface;
}

WlsSurface read_wls(ValueReader& reader, TomlValue const& table) {
  table.allow_keys({"model", "absorb", "reemit", "emission_spectrum", "reflect_diffuse", "reflect_specular"});
  WlsSurface surface;
  reader.read_spectrum(table, "absorb", surface.absorb);
  reader.read_spectrum(table, "reemit", surface.reemit);
  reader.read_spectrum(table, "emission_spectrum", surface.emission_spectrum);
  reader.read_spectrum(table, "reflect_diffuse", surface.reflect_diffuse);
  reader.read_spectrum(table, "reflect_specular", surface.reflect_specular);
  return surface;
}

ThinFilmSurface read_thin_film(ValueReader& reader, TomlValue const& table) {
  table.allow_keys({"model", "eta", "k", "thickness", "detect", "transmissive", "reflect_diffuse"});
  ThinFilmSurface surface{.eta = reader.spectrum(table.at("eta")),
                          .thickness = table.at("thickness").finite_number()};
  reader.read_spectrum(table, "k", surface.k);
  reader.read_spectrum(table, "detect", surface.detect);
  reader.read_spectrum(table, "reflect_diffuse", surface.reflect_diffuse);
  if (auto const value = table.find("transmissive")) surface.transmissive = value->boolean();
  return surface;
}

DichroicSurface read_dichroic(ValueReader& reader, TomlValue const& table) {
  table.allow_keys({"model", "angles", "reflect", "transmit"});
  DichroicSurface surface;
  for (TomlValue const& angle : table.at("angles").list()) surface.angles.push_back(angle.finite_number());
  for (TomlValue const& value : table.at("reflect").list()) surface.reflect.push_back(reader.spectrum(value));
  for (TomlValue const& value : table.at("transmit").list())
    surface.transmit.push_back(reader.spectrum(value));
  return surface;
}

}  // namespace

Material read_material(ValueReader& reader, std::string const& name, TomlValue const& table) {
  table.allow_keys({"refractive_index", "group_index", "absorption_length", "scattering_length", "components",
                    "scintillation"});
  Material material{name, reader.spectrum(table.at("refractive_index"))};
  reader.read_spectrum(table, "group_index", material.group_index);
  reader.read_spectrum(table, "absorption_length", material.absorption_length);
  reader.read_spectrum(table, "scattering_length", material.scattering_length);
  if (auto const components = table.find("components")) {
    for (TomlValue const& component : components->list())
      material.components.push_back(read_component(reader, component));
  }
  if (auto const scintillation = table.find("scintillation"))
    material.scintillation = read_scintillation(reader, *scintillation);
  at_place(table.place(), [&] { material.validate(); });
  return material;
}

Surface read_surface(ValueReader& reader, std::string const& name, TomlValue const& table) {
  auto const given = table.find("model");
  std::string const model =
      given ? ValueReader::choice(*given, {"simple", "wls", "thin_film", "dichroic"}) : "simple";
  Surface surface{name};
  if (model == "simple") surface.model = read_simple(reader, table);
  if (model == "wls") surface.model = read_wls(reader, table);
  if (model == "thin_film") surface.model = read_thin_film(reader, table);
  if (model == "dichroic") surface.model = read_dichroic(reader, table);
  at_place(table.place(), [&] { surface.validate(); });
  return surface;
}

}  // namespace kodet
