#include <kodet/geometry/box.hpp>
#include <kodet/photon/photon.hpp>
#include <kodet/viewer/scene_index.hpp>

namespace kodet {

SceneIndex::SceneIndex(SceneDescription const& scene) : scene_(&scene), channels_(scene.channel_of_copies()) {
  std::vector<Boxd> boxes(scene.solids.size());
  for (std::size_t solid = 0; solid < boxes.size(); ++solid) {
    for (Part const& part : scene.solids[solid].parts) {
      for (Vec3f const vertex : part.mesh.vertices) boxes[solid].grow(Vec3d(vertex));
    }
  }
  std::vector<std::uint32_t> placed(scene.solids.size());
  for (auto const& [solid, transform] : scene.assembly().placements) {
    if (channels_[copies_.size()] != no_channel) centres_.push_back(transform(boxes[solid].centre()));
    copies_.push_back({solid, placed[solid]++});
  }
}

}  // namespace kodet
