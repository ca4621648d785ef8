#pragma once

#include <kodet/photon/part_surfaces.hpp>

namespace kodet {

/// Leads from a copy's number, as rays give it, back to the description, which must outlive this.
class SceneIndex {
 public:
  explicit SceneIndex(SceneDescription const& scene);

  std::uint32_t solid_number(std::uint32_t copy) const { return copies_[copy].solid; }
  Solid const& solid(std::uint32_t copy) const { return scene_->solids[solid_number(copy)]; }
  /// Counted from 0 among the copies of its solid.
  std::uint32_t number_in_solid(std::uint32_t copy) const { return copies_[copy].number_in_solid; }
  PartSurfaces const& surfaces() const { return surfaces_; }
  /// Or no_channel.
  std::int32_t channel(std::uint32_t copy) const { return channels_[copy]; }
  /// The middle of the box around a channel's solid.
  Vec3d channel_centre(std::int32_t channel) const { return copies_[copy_of_channel_.at(channel)].centre; }
  /// No vertex of the scene is further than this from `point`.
  double radius_around(Vec3d point) const;

 private:
  struct Copy {
    std::uint32_t solid, number_in_solid;
    Vec3d centre;
  };

  SceneDescription const* scene_;
  PartSurfaces surfaces_;
  std::vector<Copy> copies_;
  std::vector<std::int32_t> channels_;
  std::vector<std::uint32_t> copy_of_channel_;
  std::vector<double> solid_radii_;
};

}  // namespace kodet
