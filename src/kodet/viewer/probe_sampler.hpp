#pragma once

#include <kodet/photon/scene_description.hpp>
#include <kodet/viewer/probe.hpp>

namespace kodet::viewer {

/// Scatters probes over a scene's faces, so that a small solid is tested as well as a large one.
/// It borrows the description's meshes.
class ProbeSampler {
 public:
  explicit ProbeSampler(SceneDescription const& scene);

  /// Depends on `number` alone.
  FaceProbe operator()(std::uint64_t number) const;

 private:
  struct Triangle {
    Mesh const* mesh;
    std::uint32_t index;
  };
  struct PlacedSolid {
    std::vector<Triangle> triangles;  ///< Those with an area.
    std::vector<double> area_so_far;
    std::vector<std::uint32_t> copies;
  };

  Assembly assembly_;
  std::vector<PlacedSolid> solids_;
  std::vector<std::uint32_t> placed_;  ///< The solids that have a copy and an area.
  std::vector<std::uint32_t> copies_;  ///< Of those solids.
};

}  // namespace kodet::viewer
