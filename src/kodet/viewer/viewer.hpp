#pragma once

#include <memory>

#include <kodet/backends/backend.hpp>
#include <kodet/viewer/color_scale.hpp>
#include <kodet/viewer/frame_options.hpp>
#include <kodet/viewer/picture.hpp>

namespace kodet {

/// A Renderer for host data, on a back end chosen at run time. Kokkos must be initialised while it lives,
/// but callers need not include it.
class Viewer {
 public:
  Viewer(Backend backend, SceneDescription const& scene);
  ~Viewer();
  Viewer(Viewer const&) = delete;
  Viewer& operator=(Viewer const&) = delete;

  Boxd bounds() const;
  Hollow hollow() const;

  /// Colours the hit channels and dims the others. `hits` holds one event, by rising channel.
  void show_event(std::span<Readout const> hits, ColorScale const& scale);
  void hide_event();

  /// Tracks can be drawn only on a picture that has its depths.
  Picture render(FrameOptions const& options, bool with_depths = false);

  /// The faces that show at a point of the frame, from the front.
  std::vector<SeenFace> pick(FrameOptions const& options, float x, float y);

  class Engine;

 private:
  std::unique_ptr<Engine> engine_;
  std::uint32_t channels_;
};

}  // namespace kodet
