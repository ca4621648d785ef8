#pragma once

#include <kodet/geometry/geometry.hpp>
#include <kodet/viewer/color_scale.hpp>
#include <kodet/viewer/frame_options.hpp>
#include <kodet/viewer/pixel_tracer.hpp>

namespace kodet {

/// Ray-traces pictures of a detector in the memory of `Exec`.
template <class Exec>
class Renderer {
 public:
  /// Shares `geometry`, which must have been built from scene.assembly().
  Renderer(Exec const& exec, Geometry<Exec> const& geometry, SceneDescription const& scene);

  Geometry<Exec> const& geometry() const { return geometry_; }

  /// Enqueues one kernel over the placed copies, which colours the hit channels and dims the others.
  /// `hits` holds one event by rising channel; a readout with a count of 0 is no hit.
  void show_event(Exec const& exec, Array<Readout const, Exec> const& hits, ColorScale const& scale);
  void hide_event(Exec const& exec);

  /// Enqueues a frame, row by row from the top. `depths`, unless empty, gets the distance at which half of
  /// each pixel is hidden.
  void render(Exec const& exec, FrameOptions const& options, Array<Color, Exec> const& pixels,
              Array<float, Exec> const& depths = {}) const;

  /// The faces that show at a point of the frame, from the front. It waits for `exec`.
  std::vector<SeenFace> pick(Exec const& exec, FrameOptions const& options, float x, float y) const;

 private:
  using Tracer = viewer::PixelTracer<typename Geometry<Exec>::Node>;

  Tracer tracer(FrameOptions const& options) const;

  Geometry<Exec> geometry_;
  Array<Color, Exec> part_colors_;
  Array<std::int32_t, Exec> channels_;
  Array<viewer::Tint, Exec> tints_;
};

}  // namespace kodet
