#include <kodet/photon/name_index.hpp>
#include <kodet/photon/part_surfaces.hpp>

namespace kodet {

PartSurfaces::PartSurfaces(SceneDescription const& scene) {
  NameIndex const volume_named("volume", scene.volumes);
  for (Volume const& from : scene.volumes) {
    of_volume_[from.name].insert(from.skin);
    for (auto const& [into, surface] : from.borders) {
      // Between a mother and her daughter lies only the daughter's face.
      if (scene.volumes[volume_named(into)].mother != from.name) of_volume_[from.name].insert(surface);
      if (from.mother != into) of_volume_[into].insert(surface);
    }
  }
}

std::set<std::string> PartSurfaces::of(Part const& part) const {
  std::set<std::string> names{part.inward_surface.empty() ? part.surface : part.inward_surface,
                              part.outward_surface.empty() ? part.surface : part.outward_surface};
  if (auto const volume = of_volume_.find(part.volume); volume != of_volume_.end())
    names.insert(volume->second.begin(), volume->second.end());
  names.erase("");
  return names;
}

}  // namespace kodet
