#include <set>

#include <kodet/photon/part_surfaces.hpp>
#include <kodet/viewer/palette.hpp>

namespace kodet {

std::vector<Color> part_colors(SceneDescription const& scene) {
  constexpr Color channel_surfaces[] = {{200, 160, 88}, {140, 150, 165}, {110, 120, 135}};
  constexpr Color channel_glass{190, 215, 235, 40};
  constexpr Color wall{130, 145, 170, 48};
  constexpr Color volume{110, 175, 235, 56};

  std::set<std::string> read_out;
  for (Placement const& placement : scene.placements) {
    if (placement.channels) read_out.insert(placement.solid);
  }
  PartSurfaces const surfaces_at(scene);
  std::vector<Color> colors;
  for (Solid const& solid : scene.solids) {
    std::size_t surfaces = 0;
    for (Part const& part : solid.parts) {
      bool const bare = surfaces_at.of(part).empty();
      Color fallback = bare ? volume : wall;
      if (read_out.contains(solid.name))
        fallback = bare ? channel_glass : channel_surfaces[surfaces++ % std::size(channel_surfaces)];
      colors.push_back(part.color.value_or(fallback));
    }
  }
  return colors;
}

}  // namespace kodet
