#pragma once

#include <functional>

#include <kodet/backends/backend.hpp>
#include <kodet/photon/scene_description.hpp>
#include <kodet/viewer/probe.hpp>

namespace kodet {

/// A scene that lets out a larger share of the light is taken to be open by design, and has no light leaks.
inline constexpr double closed_below = 0.25;

struct CheckOptions {
  std::uint64_t rays = 0;        ///< 0 chooses: 200 for each placed copy, and at least a million.
  std::optional<Vec3d> light{};  ///< From where to look for light leaks; by default the scene's middle.
  std::function<void(double)> on_progress{};  ///< Gets the share that is done.
};

/// All findings of one kind between the same solids.
struct Fault {
  FaultKind kind = FaultKind::none;
  std::uint64_t rays = 0;
  /// One for each copy, or pair of copies, at fault: the one whose two faces were nearest.
  std::vector<Finding> places{};
};

struct CheckReport {
  std::vector<Fault> faults;  ///< Those that most rays found come first.
  std::uint64_t rays = 0;
  Vec3d light{};
  double open_share = 0;  ///< Of the straight paths from `light`, those that meet no surface.
};

/// Samples a scene for what spoils a simulation without a sign. Kokkos must be initialised.
CheckReport check_scene(Backend backend, SceneDescription const& scene, CheckOptions const& options = {});

}  // namespace kodet
