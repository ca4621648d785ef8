#pragma once

#include <span>

#include <kodet/geometry/assembly.hpp>
#include <kodet/geometry/ray.hpp>

struct RTCDeviceTy;
struct RTCSceneTy;

namespace kodet::bench {

/// The CPU's peer: Embree's robust rtcIntersect1, with instancing and its best build.
class EmbreeScene {
 public:
  explicit EmbreeScene(Assembly const& assembly);
  ~EmbreeScene();
  EmbreeScene(EmbreeScene const&) = delete;
  EmbreeScene& operator=(EmbreeScene const&) = delete;

  /// On all OpenMP threads.
  void nearest_hits(std::span<Ray const> rays, std::span<RayHit> hits) const;

 private:
  RTCDeviceTy* device_;
  RTCSceneTy* scene_;
};

}  // namespace kodet::bench
