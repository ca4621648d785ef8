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
  auto const count = static_cast<std::int32_t>(channels());
  for (Placement const& placement : placements) {
    auto const& given = placement.report_to;
    if (!given.empty() && (placement.channels || given.size() != placement.transforms.size())) {
      throw InputError("a placement of ", placement.solid,
                       ": report_to needs one channel for each copy, and copies that are no channels");
    }
    for (std::size_t i = 0; i < placement.transforms.size(); ++i) {
      result.push_back(placement.channels ? next++ : given.empty() ? no_channel : given[i]);
      if (result.back() < no_channel || result.back() >= count)
        throw InputError("a copy of ", placement.solid, " reports to channel ", result.back(), " of ", count);
    }
  }
  return result;
}

std::uint32_t SceneDescription::channels() const {
  std::size_t count = 0;
  for (Placement const& placement : placements) count += placement.channels ? placement.transforms.size() : 0;
  return static_cast<std::uint32_t>(count);
}

}  // namespace kodet
