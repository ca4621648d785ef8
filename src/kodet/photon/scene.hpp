#pragma once

#include <kodet/geometry/geometry.hpp>
#include <kodet/photon/photon.hpp>
#include <kodet/photon/scene_description.hpp>
#include <kodet/photon/scene_ref.hpp>

namespace kodet {

/// A detector in the memory of `Exec`. Copies share it, and any number of threads may read it.
template <class Exec>
class Scene {
 public:
  using Ref = SceneRef<typename Geometry<Exec>::Node>;

  /// Throws InputError if the description is not sound.
  Scene(Exec const& exec, SceneDescription const& description);

  /// For a kernel to capture by value; it is valid while this object lives.
  Ref ref() const { return {geometry_.tree(), optics_, hollow_medium_}; }

  Geometry<Exec> const& geometry() const { return geometry_; }
  std::uint32_t channels() const { return channels_; }
  std::size_t bytes() const;

  /// Whether every surface is a simple one or a wavelength shifter.
  bool has_only_plain_surfaces() const { return plain_; }

  /// The material at `point`, or unknown_medium if the faces around it disagree. It waits for `exec`.
  std::uint32_t medium_at(Exec const& exec, Vec3d point) const;

 private:
  Geometry<Exec> geometry_;
  std::uint32_t channels_;
  optics::Optics optics_;
  std::uint32_t hollow_medium_ = unknown_medium;
  bool plain_;
  std::vector<Array<std::byte, Exec>> optics_memory_;
};

}  // namespace kodet
