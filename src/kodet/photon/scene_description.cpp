#include <kodet/photon/name_index.hpp>
#include <kodet/photon/photon.hpp>
#include <kodet/photon/scene_description.hpp>

namespace kodet {

Assembly SceneDescription::assembly() const {
  Assembly result;
  for (Solid const& solid : solids) {
    auto& meshes = result.solids.emplace_back();
    for (Part const& part : solid.parts) meshes.push_back(&part.mesh);
  }
  NameIndex const solid_named("solid", solids);
  for (Placement const& placement : placements) {
    std::uint32_t const solid = solid_named(placement.solid);
    for (Transform const& transform : placement.transforms) result.placements.push_back({solid, transform});
  }
  return result;
}

std::vector<std::int32_t> SceneDescription::channel_of_copies() const {
  std::vector<std::int32_t> result;
  std::int32_t next = 0;
  for (Placement const& placement : placements) {
    for (std::size_t i = 0; i < placement.transforms.size(); ++i)
      result.push_back(placement.channels ? next++ : no_channel);
  }
  return result;
}

std::uint32_t SceneDescription::channels() const {
  std::size_t count = 0;
  for (Placement const& placement : placements) count += placement.channels ? placement.transforms.size() : 0;
  return static_cast<std::uint32_t>(count);
}

}  // namespace kodet
