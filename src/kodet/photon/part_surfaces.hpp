#pragma once

#include <set>

#include <kodet/photon/scene_description.hpp>

namespace kodet {

/// Names the surfaces that may act at a part, from either side, however the scene gives them.
class PartSurfaces {
 public:
  explicit PartSurfaces(SceneDescription const& scene);

  std::set<std::string> of(Part const& part) const;

 private:
  std::map<std::string, std::set<std::string>> of_volume_;
};

}  // namespace kodet
