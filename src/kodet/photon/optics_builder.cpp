#include <algorithm>
#include <array>

#include <kodet/photon/name_index.hpp>
#include <kodet/photon/optics_builder.hpp>
#include <kodet/photon/part_builder.hpp>
#include <kodet/photon/photon.hpp>

namespace kodet::optics {
namespace {

Table append_table(HostOptics& optics, std::vector<Spectrum const*> const& columns) {
  std::vector<double> const knots = joint_knots(columns);
  auto const first = static_cast<std::uint32_t>(optics.knots.size());
  for (double const knot : knots) {
    std::array<float, 4> row{};
    for (std::size_t i = 0; i < columns.size(); ++i)
      row[i] = static_cast<float>(std::min<double>((*columns[i])(knot), endless));
    optics.knots.push_back(static_cast<float>(knot));
    optics.values.push_back({row[0], row[1], row[2], row[3]});
  }
  if (knots.size() == 1) return {first, 0, 0, 0};

  auto const cells = static_cast<std::uint32_t>(4 * knots.size());
  float const low = optics.knots[first];
  Table const table{static_cast<std::uint32_t>(optics.guides.size()), cells, low,
                    static_cast<float>(cells) / (optics.knots.back() - low)};
  // A cell's guide is the last row that begins before the cell does.
  std::uint32_t row = first;
  for (std::uint32_t cell = 0; cell <= cells; ++cell) {
    while (row + 2 < optics.knots.size() && table.cell(optics.knots[row + 1]) < cell) ++row;
    optics.guides.push_back(row);
  }
  return table;
}

Distribution append_if_given(HostOptics& optics, std::optional<Spectrum> const& density) {
  return density ? append_distribution(*density, optics.distributions) : Distribution{};
}

MaterialRecord record_of(HostOptics& optics, Material const& material) {
  Spectrum const group_index = material.group_index.value_or(derived_group_index(material.refractive_index));
  auto const first = static_cast<std::uint32_t>(optics.components.size());
  for (Component const& component : material.components) {
    optics.components.push_back(
        {append_table(optics, {&component.absorption_length, &component.reemit_probability}),
         append_if_given(optics, component.emission_spectrum),
         append_if_given(optics, component.emission_time), static_cast<float>(component.decay_time),
         component.redshift_only});
  }
  if (auto const& mie = material.mie) {
    Spectrum const always = 1;
    optics.components.push_back({.table = append_table(optics, {&mie->scattering_length, &always}),
                                 .is_mie = true,
                                 .forward = static_cast<float>(mie->forward),
                                 .backward = static_cast<float>(mie->backward),
                                 .forward_share = static_cast<float>(mie->forward_share)});
  }
  Spectrum const index = material.opaque ? Spectrum(no_index) : material.refractive_index;
  return {
      append_table(optics, {&index, &group_index, &material.absorption_length, &material.scattering_length}),
      first, static_cast<std::uint32_t>(optics.components.size()) - first};
}

EmitterRecord emitter_of(HostOptics& optics, Material const& material) {
  Scintillation const& scintillation = material.scintillation;
  auto const& index = material.refractive_index.points();
  EmitterRecord const emitter{index.size() > 1 ? std::max(static_cast<float>(index.front().x), 1.0F) : 300,
                              index.size() > 1 ? std::max(static_cast<float>(index.back().x), 2.0F) : 700,
                              static_cast<float>(scintillation.yield),
                              static_cast<float>(scintillation.birks),
                              static_cast<std::uint32_t>(optics.scintillations.size())};
  double total = 0;
  for (auto const& component : scintillation.components) total += component.fraction;
  double so_far = 0;
  for (auto const& [spectrum, fraction, decay, rise] : scintillation.components) {
    so_far += fraction;
    optics.scintillations.push_back({static_cast<float>(so_far / total), static_cast<float>(decay),
                                     static_cast<float>(rise > 0 ? rise * decay / (rise + decay) : 0),
                                     append_distribution(spectrum, optics.distributions)});
  }
  return emitter;
}

SurfaceRecord record_of(HostOptics& optics, SimpleSurface const& surface) {
  return {.table = append_table(optics, {&surface.detect, &surface.absorb, &surface.reflect_diffuse,
                                         &surface.reflect_specular}),
          .model = SurfaceModel::simple};
}

SurfaceRecord record_of(HostOptics& optics, WlsSurface const& surface) {
  return {.table = append_table(optics, {&surface.absorb, &surface.reemit, &surface.reflect_diffuse,
                                         &surface.reflect_specular}),
          .model = SurfaceModel::wls,
          .emission_spectrum = append_if_given(optics, surface.emission_spectrum)};
}

SurfaceRecord record_of(HostOptics& optics, ThinFilmSurface const& surface) {
  return {
      .table = append_table(optics, {&surface.eta, &surface.k, &surface.detect, &surface.reflect_diffuse}),
      .model = SurfaceModel::thin_film,
      .transmissive = surface.transmissive,
      .thickness = static_cast<float>(surface.thickness)};
}

SurfaceRecord record_of(HostOptics& optics, DichroicSurface const& surface) {
  auto const first = static_cast<std::uint32_t>(optics.angles.size());
  for (std::size_t i = 0; i < surface.angles.size(); ++i) {
    optics.angles.push_back({append_table(optics, {&surface.reflect[i], &surface.transmit[i]}),
                             static_cast<float>(surface.angles[i])});
  }
  return {.model = SurfaceModel::dichroic,
          .first_angle = first,
          .angles = static_cast<std::uint32_t>(surface.angles.size())};
}

SurfaceRecord record_of(HostOptics& optics, Geant4Surface const& surface) {
  Spectrum const eta = surface.eta.value_or(0);
  Spectrum const gap_index = surface.gap_index.value_or(1);
  double const spread = surface.facets == Facets::unified ? surface.sigma_alpha : 1 - surface.polish;
  return {.table = append_table(optics, {&surface.reflectivity, &surface.transmittance, &surface.efficiency}),
          .model = SurfaceModel::geant4,
          .finish = {append_table(optics, {&surface.spike, &surface.lobe, &surface.backscatter}),
                     append_table(optics, {&eta, &surface.k, &gap_index}), surface.facets, surface.finish,
                     surface.metal, static_cast<float>(spread), static_cast<float>(surface.roughness)}};
}

}  // namespace

HostOptics build_optics(SceneDescription const& description) {
  if (description.materials.size() >= unknown_medium) {
    throw InputError("there are ", description.materials.size(), " materials; the limit is ",
                     unknown_medium - 1);
  }
  HostOptics optics;
  for (Material const& material : description.materials) {
    at_place("material " + material.name, [&] { material.validate(); });
    optics.materials.push_back(record_of(optics, material));
    optics.emitters.push_back(emitter_of(optics, material));
  }
  for (Surface const& surface : description.surfaces) {
    at_place("surface " + surface.name, [&] { surface.validate(); });
    optics.surfaces.push_back(
        std::visit([&](auto const& model) { return record_of(optics, model); }, surface.model));
  }

  optics.parts = build_parts(description);
  if (optics.parts.has_volumes()) optics.surfaces.push_back({.model = SurfaceModel::exit});
  optics.world =
      at_place("world", [&] { return NameIndex("material", description.materials)(description.world); });
  optics.material_count = static_cast<std::uint32_t>(optics.materials.size());
  optics.channels = description.channel_of_copies();
  return optics;
}

}  // namespace kodet::optics
