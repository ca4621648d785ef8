#include <kodet/geometry/box.hpp>
#include <kodet/photon/photon.hpp>
#include <kodet/viewer/scene_index.hpp>

namespace kodet {

SceneIndex::SceneIndex(SceneDescription const& scene)
    : scene_(&scene), surfaces_(scene), channels_(scene.channel_of_copies()) {
  std::vector<Boxd> boxes(scene.solids.size());
  for (std::size_t solid = 0; solid < boxes.size(); ++solid) {
    for (Part const& part : scene.solids[solid].parts) {
      for (Vec3f const vertex : part.mesh.vertices) boxes[solid].grow(Vec3d(vertex));
    }
    double& radius = solid_radii_.emplace_back(0);
    for (Part const& part : scene.solids[solid].parts) {
      for (Vec3f const vertex : part.mesh.vertices)
        radius = kodet::max(radius, length(Vec3d(vertex) - boxes[solid].centre()));
    }
  }
  std::vector<std::uint32_t> placed(scene.solids.size());
  for (auto const& [solid, transform] : scene.assembly().placements) {
    copies_.push_back({solid, placed[solid]++, transform(boxes[solid].centre())});
  }
  std::uint32_t copy = 0;
  for (Placement const& placement : scene.placements) {
    for (std::size_t i = 0; i < placement.transforms.size(); ++i, ++copy) {
      if (placement.channels) copy_of_channel_.push_back(copy);
    }
  }
}

double SceneIndex::radius_around(Vec3d point) const {
  double radius = 0;
  for (Copy const& copy : copies_)
    radius = kodet::max(radius, length(copy.centre - point) + solid_radii_[copy.solid]);
  return radius;
}

}  // namespace kodet
