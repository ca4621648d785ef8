#pragma once

#include <kodet/geometry/mesh.hpp>
#include <kodet/geometry/transform.hpp>

namespace kodet {

/// Files hold rounded numbers, so rotations, angles and sums of probabilities are checked to this.
inline constexpr double rounding_tolerance = 1e-5;

/// Throws InputError unless the position is in range and the matrix only turns or mirrors.
void validate(Transform const& transform);

/// Solids and their placed copies: all that ray tracing needs of a scene. The meshes are borrowed.
struct Assembly {
  struct Copy {
    std::uint32_t solid = 0;
    Transform transform{};
  };

  std::vector<std::vector<Mesh const*>> solids;  ///< The parts of each solid.
  std::vector<Copy> placements;

  void validate() const;
};

}  // namespace kodet
