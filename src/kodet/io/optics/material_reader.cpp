#include <algorithm>

#include <kodet/io/optics/material_reader.hpp>

namespace kodet {
namespace {

Component read_component(ValueReader& reader, TomlValue const& table) {
  table.allow_keys({"absorption_length", "reemit_probability", "emission_spectrum", "decay_time",
                    "emission_time", "redshift_only"});
  Component component{reader.spectrum(table.at("absorption_length"))};
  reader.read_spectrum(table, "reemit_probability", component.reemit_probability);
  reader.read_spectrum(table, "emission_spectrum", component.emission_spectrum);
  ValueReader::read_number(table, "decay_time", component.decay_time);
  reader.read_spectrum(table, "emission_time", component.emission_time);
  if (auto const value = table.find("redshift_only")) component.redshift_only = value->boolean();
  return component;
}

MieScattering read_mie(ValueReader& reader, TomlValue const& table) {
  table.allow_keys({"scattering_length", "forward", "backward", "forward_share"});
  MieScattering mie{reader.spectrum(table.at("scattering_length")), table.at("forward").finite_number()};
  ValueReader::read_number(table, "backward", mie.backward);
  ValueReader::read_number(table, "forward_share", mie.forward_share);
  return mie;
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

Geant4Surface read_geant4(ValueReader& reader, TomlValue const& table, Facets facets) {
  table.allow_keys({"model", "finish", "metal", "sigma_alpha", "polish", "reflectivity", "transmittance",
                    "efficiency", "spike", "lobe", "backscatter", "eta", "k", "gap_index", "roughness"});
  Geant4Surface surface{facets};
  if (auto const value = table.find("finish")) {
    std::vector<std::string_view> const finishes{"polished",
                                                 "ground",
                                                 "polished_front_painted",
                                                 "ground_front_painted",
                                                 "polished_back_painted",
                                                 "ground_back_painted"};
    surface.finish = static_cast<Finish>(std::ranges::find(finishes, ValueReader::choice(*value, finishes)) -
                                         finishes.begin());
  }
  if (auto const value = table.find("metal")) surface.metal = value->boolean();
  ValueReader::read_number(table, "sigma_alpha", surface.sigma_alpha);
  ValueReader::read_number(table, "polish", surface.polish);
  ValueReader::read_number(table, "roughness", surface.roughness);
  reader.read_spectrum(table, "reflectivity", surface.reflectivity);
  reader.read_spectrum(table, "transmittance", surface.transmittance);
  reader.read_spectrum(table, "efficiency", surface.efficiency);
  reader.read_spectrum(table, "spike", surface.spike);
  reader.read_spectrum(table, "lobe", surface.lobe);
  reader.read_spectrum(table, "backscatter", surface.backscatter);
  reader.read_spectrum(table, "eta", surface.eta);
  reader.read_spectrum(table, "k", surface.k);
  reader.read_spectrum(table, "gap_index", surface.gap_index);
  return surface;
}

}  // namespace

Material read_material(ValueReader& reader, std::string const& name, TomlValue const& table) {
  table.allow_keys({"refractive_index", "group_index", "absorption_length", "scattering_length", "components",
                    "scintillation", "mie", "opaque"});
  Material material{name};
  if (auto const value = table.find("opaque")) material.opaque = value->boolean();
  if (!material.opaque) material.refractive_index = reader.spectrum(table.at("refractive_index"));
  if (material.opaque && table.find("refractive_index"))
    table.refuse("an opaque material has no refractive_index");
  if (auto const mie = table.find("mie")) material.mie = read_mie(reader, *mie);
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
      given ? ValueReader::choice(*given, {"simple", "wls", "thin_film", "dichroic", "unified", "glisur"})
            : "simple";
  Surface surface{name};
  if (model == "simple") surface.model = read_simple(reader, table);
  if (model == "wls") surface.model = read_wls(reader, table);
  if (model == "thin_film") surface.model = read_thin_film(reader, table);
  if (model == "dichroic") surface.model = read_dichroic(reader, table);
  if (model == "unified") surface.model = read_geant4(reader, table, Facets::unified);
  if (model == "glisur") surface.model = read_geant4(reader, table, Facets::glisur);
  at_place(table.place(), [&] { surface.validate(); });
  return surface;
}

}  // namespace kodet
