#include <algorithm>

#include <kodet/photon/name_index.hpp>
#include <kodet/photon/part_builder.hpp>

namespace kodet::optics {
namespace {

constexpr std::uint32_t max_depth = 1000;

struct Names {
  NameIndex materials, surfaces, volumes;

  std::uint32_t surface(std::string const& name) const { return name.empty() ? no_surface : surfaces(name); }
  std::uint32_t volume(std::string const& name) const { return name.empty() ? no_volume : volumes(name); }
};

void add_volumes(std::vector<Volume> const& volumes, Names const& names, PartArrays<Vector>& parts) {
  for (Volume const& volume : volumes) {
    at_place("volume " + volume.name, [&] {
      auto const first = static_cast<std::uint32_t>(parts.borders.size());
      for (auto const& [into, surface] : volume.borders)
        parts.borders.push_back({names.volumes(into), names.surfaces(surface)});
      std::ranges::sort(parts.borders.begin() + first, parts.borders.end(), {}, &BorderRecord::into);
      parts.volumes.push_back({names.volume(volume.mother), 0, names.surface(volume.skin), first,
                               static_cast<std::uint32_t>(volume.borders.size())});
    });
  }
  for (std::size_t i = 0; i < volumes.size(); ++i) {
    VolumeRecord& record = parts.volumes[i];
    for (std::uint32_t above = record.mother; above != no_volume; above = parts.volumes[above].mother) {
      if (++record.depth > max_depth)
        throw InputError("volume ", volumes[i].name, " lies in itself, or in more than ", max_depth,
                         " others");
    }
  }
}

PartRecord record_of(Part const& part, Names const& names, Parts const& parts) {
  PartRecord record{names.materials(part.inside), names.materials(part.outside), names.surface(part.surface),
                    names.surface(part.surface)};
  if (!part.inward_surface.empty()) record.surface = names.surfaces(part.inward_surface);
  if (!part.outward_surface.empty()) record.outward_surface = names.surfaces(part.outward_surface);
  if (part.volume.empty()) return record;

  if (record.surface != no_surface || record.outward_surface != no_surface)
    throw InputError("a part with a volume takes its surfaces from that volume's skin and borders");
  std::uint32_t const volume = names.volumes(part.volume);
  record.surface = surface_between(parts, parts.volumes[volume].mother, volume);
  record.outward_surface = surface_between(parts, volume, parts.volumes[volume].mother);
  return record;
}

}  // namespace

PartArrays<Vector> build_parts(SceneDescription const& description) {
  Names const names{{"material", description.materials},
                    {"surface", description.surfaces},
                    {"volume", description.volumes}};
  PartArrays<Vector> parts;
  add_volumes(description.volumes, names, parts);
  if (!parts.volumes.empty()) parts.exit_surface = static_cast<std::uint32_t>(description.surfaces.size());
  Parts const volumes{nullptr, nullptr, parts.volumes.data(), parts.borders.data(), parts.exit_surface};
  for (Solid const& solid : description.solids) {
    at_place("solid " + solid.name, [&] {
      for (Part const& part : solid.parts) {
        parts.records.push_back(record_of(part, names, volumes));
        parts.volume_of.push_back(names.volume(part.volume));
      }
    });
  }
  return parts;
}

}  // namespace kodet::optics
