#pragma once

#include <kodet/core/error.hpp>
#include <kodet/io/optics/scene_file.hpp>
#include <kodet/io/viewer/view_settings.hpp>
#include <kodet/viewer/scene_index.hpp>
#include <kodet/viewer/tracks.hpp>
#include <kodet/viewer/viewer.hpp>

namespace kodet {

class ReadoutFile;
class TrackFile;

/// Turns settings into pictures of a scene file and, if there is one, its event file.
class EventDisplay {
 public:
  EventDisplay(Backend backend, Path const& scene, std::optional<Path> const& events);
  /// For a scene in memory, whose events come through set_event().
  EventDisplay(Backend backend, SceneFile scene);
  ~EventDisplay();

  /// What to show where there is no event file: hit channels, rising, and tracks. Without hits, the bare
  /// scene.
  void set_event(std::optional<std::vector<Readout>> hits, std::vector<PhotonTrack> tracks = {});

  /// The scene file, those that it names and the event file.
  std::vector<Path> const& files() const { return file_.files; }
  SceneIndex const& index() const { return index_; }
  Boxd bounds() const { return viewer_.bounds(); }

  bool has_events() const { return readouts_ != nullptr; }
  std::uint64_t events() const;
  bool has_charge() const;
  bool has_tracks() const { return tracks_ != nullptr; }

  /// The chosen event's hit channels, rising; none without an event file.
  std::vector<Readout> const& hits(ViewSettings const& settings);
  std::vector<PhotonTrack> const& tracks(ViewSettings const& settings);
  ColorScale scale(ViewSettings const& settings);
  Legend legend(ViewSettings const& settings) { return make_legend(hits(settings), scale(settings)); }
  Camera camera(ViewSettings const& settings);

  /// Without a colour bar.
  Picture picture(ViewSettings const& settings) { return rows(settings, 0, settings.frame.height); }
  Picture rows(ViewSettings const& settings, int first, int count);
  std::vector<SeenFace> pick(ViewSettings const& settings, float x, float y);

 private:
  /// Colours the detector for the event.
  FrameOptions prepare(ViewSettings const& settings);

  SceneFile file_;
  std::unique_ptr<ReadoutFile> readouts_;
  std::unique_ptr<TrackFile> tracks_;
  Viewer viewer_;
  SceneIndex index_;
  double radius_;  ///< Of a ball about the middle of the bounds that holds the scene.

  bool event_set_ = false;
  std::optional<std::uint32_t> loaded_event_;
  std::vector<Readout> loaded_hits_;
  std::pair<std::uint32_t, std::size_t> loaded_request_{};
  std::vector<PhotonTrack> loaded_tracks_;
};

}  // namespace kodet
