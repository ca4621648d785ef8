#pragma once

#include <kodet/core/vec3.hpp>

// What the scene check sends to its kernels, and what they answer.
namespace kodet {

enum class FaultKind : std::uint8_t {
  none,
  overlap,    ///< Two sound solids disagree about the material between them.
  duplicate,  ///< Two faces lie on one another and do the same job.
  flipped,    ///< A solid's faces look inward.
  hole,       ///< A solid's mesh does not close, so its material leaks out.
  outside,    ///< The outermost face names another material than the world.
  light_leak  ///< Straight paths lead out of a detector that is otherwise closed.
};

/// A face as seen from a point, or the world beyond all solids.
struct Witness {
  static constexpr std::uint32_t world = 0xFFFFFFFF;

  Vec3d position;
  std::uint32_t copy = world;  ///< Counted over all placements.
  std::uint32_t part = 0;      ///< Of that copy's solid.
  std::uint32_t material = 0;  ///< What it says lies between it and the point.
};

/// A point near a face, from which to look both ways.
struct FaceProbe {
  Vec3d point;
  Vec3f direction;
  Vec3f normal;  ///< Of that face.
};

struct Finding {
  FaultKind kind = FaultKind::none;
  Witness culprit{};
  Witness other{};
};

}  // namespace kodet
