#include <kodet/io/optics/readout_file.hpp>
#include <kodet/io/viewer/event_display.hpp>
#include <kodet/io/viewer/track_file.hpp>

namespace kodet {

EventDisplay::EventDisplay(Backend backend, SceneFile scene)
    : file_(std::move(scene)),
      viewer_(at_place(file_.files.empty() ? "scene" : file_.files.front().string(),
                       [&] { return Viewer(backend, file_.scene); })),
      index_(file_.scene),
      radius_(std::min(index_.radius_around(bounds().centre()), length(bounds().size()) / 2)) {}

EventDisplay::EventDisplay(Backend backend, Path const& scene, std::optional<Path> const& events)
    : EventDisplay(backend, read_scene_file(scene)) {
  if (!events) return;
  file_.files.push_back(*events);
  readouts_ = std::make_unique<ReadoutFile>(*events, file_.scene.channels());
  if (readouts_->events() == 0) throw InputError(events->string(), ": has no events");
  if (TrackFile::has_tracks(*events)) tracks_ = std::make_unique<TrackFile>(*events);
}

EventDisplay::~EventDisplay() = default;

void EventDisplay::set_event(std::optional<std::vector<Readout>> hits, std::vector<PhotonTrack> tracks) {
  event_set_ = hits.has_value();
  loaded_hits_ = std::move(hits).value_or(std::vector<Readout>());
  loaded_tracks_ = std::move(tracks);
  if (!event_set_) viewer_.hide_event();
}

std::uint64_t EventDisplay::events() const { return readouts_ ? readouts_->events() : 0; }
bool EventDisplay::has_charge() const { return readouts_ && readouts_->has_charge(); }

std::vector<Readout> const& EventDisplay::hits(ViewSettings const& settings) {
  if (readouts_ && loaded_event_ != settings.event) {
    if (settings.event >= events())
      throw InputError(files().back().string(), ": has no event ", settings.event, "; its events are 0 to ",
                       events() - 1);
    loaded_hits_ = readouts_->read(settings.event);
    loaded_event_ = settings.event;
  }
  return loaded_hits_;
}

std::vector<PhotonTrack> const& EventDisplay::tracks(ViewSettings const& settings) {
  if (settings.tracks > 0 && !tracks_)
    throw InputError("there are no tracks to draw; save some with kodet simulate --tracks");
  if (std::pair const request(settings.event, settings.tracks); tracks_ && request != loaded_request_) {
    loaded_tracks_ = tracks_->read(settings.event, settings.tracks);
    loaded_request_ = request;
  }
  return loaded_tracks_;
}

ColorScale EventDisplay::scale(ViewSettings const& settings) {
  if (readouts_ && settings.color_by == HitQuantity::charge && !has_charge())
    throw InputError(files().back().string(), ": has no charges to colour by");
  ColorScale scale = fit_scale(hits(settings), settings.color_by);
  if (settings.range) std::tie(scale.low, scale.high) = *settings.range;
  scale.until = settings.until;
  return scale;
}

Camera EventDisplay::camera(ViewSettings const& settings) {
  Camera chosen = outside_camera(bounds().centre(), radius_,
                                 static_cast<double>(settings.frame.width) / settings.frame.height);
  if (settings.inside) {
    Vec3d sum{};
    for (Readout const& hit : hits(settings))
      sum = sum + (index_.channel_centre(hit.channel) - bounds().centre());
    double const count = kodet::max(static_cast<double>(hits(settings).size()), 1.0);
    chosen = inside_camera(bounds(), viewer_.hollow(), bounds().centre() + (1 / count) * sum);
  }
  // A camera placed on the default target keeps the default line of sight.
  if (settings.camera == chosen.target) chosen.target = 2.0 * chosen.target - chosen.position;
  return {settings.camera.value_or(chosen.position), settings.target.value_or(chosen.target),
          settings.up.value_or(chosen.up), settings.field_of_view.value_or(chosen.field_of_view)};
}

FrameOptions EventDisplay::prepare(ViewSettings const& settings) {
  FrameOptions frame = settings.frame;
  frame.camera = camera(settings);
  if (readouts_ || event_set_) viewer_.show_event(hits(settings), scale(settings));
  return frame;
}

Picture EventDisplay::rows(ViewSettings const& settings, int first, int count) {
  FrameOptions const frame = prepare(settings).rows(first, count);
  std::vector<PhotonTrack> const& shown = tracks(settings);
  Picture picture = viewer_.render(frame, !shown.empty());
  if (!shown.empty()) draw_tracks(picture, frame.camera, shown, settings.until);
  return picture;
}

std::vector<SeenFace> EventDisplay::pick(ViewSettings const& settings, float x, float y) {
  return viewer_.pick(prepare(settings), x, y);
}

}  // namespace kodet
