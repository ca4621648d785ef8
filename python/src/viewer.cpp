#include <algorithm>

#include <nanobind/stl/vector.h>

#include <kodet/core/stop.hpp>
#include <kodet/io/viewer/event_display.hpp>
#include <kodet/io/viewer/fault_text.hpp>
#include <kodet/io/viewer/picture_file.hpp>
#include <kodet/pdf/observation.hpp>
#include <kodet/viewer/color_bar.hpp>

#include "bindings.hpp"
#include "call.hpp"
#include "light.hpp"

namespace kodet::python {
namespace {

/// The settings come as the text that the command line takes.
ViewSettings settings_from(Options const& given) {
  ViewSettings settings;
  settings.inside = given.get<bool>("inside");
  Options const texts(nb::cast<nb::dict>(given["settings"]));
  for (ViewSetting const& setting : view_settings()) {
    std::string name = setting.name;
    std::ranges::replace(name, '-', '_');
    if (texts.has(name.c_str()))
      at_place(name, [&] { setting.read(texts.get<std::string>(name.c_str()), settings); });
  }
  return settings;
}

std::vector<PhotonTrack> tracks_from(nb::handle columns) {
  Options const given(nb::cast<nb::dict>(columns));
  Arguments arrays;
  auto const numbers = arrays.on_host<std::int32_t>(given["track"]);
  auto const positions = arrays.on_host<Vec3d, double>(given["position"]);
  auto const times = arrays.on_host<float>(given["time"]);
  std::vector<PhotonTrack> tracks;
  for (std::size_t i = 0; i < std::min({numbers.size(), positions.size(), times.size()}); ++i) {
    if (!is_finite(positions[i]) || !std::isfinite(times[i]))
      throw InputError("row ", i, " of the tracks is not finite");
    if (i == 0 || numbers[i] != numbers[i - 1]) tracks.emplace_back();
    tracks.back().push_back({positions[i], times[i]});
  }
  return tracks;
}

/// A picture of very many rays is drawn in bands, between which it can be stopped.
Picture draw(EventDisplay& display, ViewSettings const& settings) {
  FrameOptions const& frame = settings.frame;
  int const band = std::max((1 << 24) / (frame.width * frame.samples * frame.samples), 1);
  if (band >= frame.height) return display.picture(settings);
  Picture whole{frame.width, frame.height};
  whole.pixels.reserve(frame.pixels());
  for (int first = 0; first < frame.height; first += band) {
    StopCheck::poll();
    Picture const rows = display.rows(settings, first, std::min(band, frame.height - first));
    whole.pixels.insert(whole.pixels.end(), rows.pixels.begin(), rows.pixels.end());
  }
  return whole;
}

class Display {
 public:
  Display(SceneFile const& file, Dict const& options)
      : channels_(file.scene.channels()),
        display_(make_owned<EventDisplay>(Options(options).backend(), file)) {}

  nb::any render(Dict const& arguments) const {
    Options const given(arguments);
    ViewSettings const settings = settings_from(given);
    std::optional<std::vector<Readout>> hits;
    if (given.has("channels")) {
      std::ranges::sort(hits.emplace(readouts_from(given["channels"])), {}, &Readout::channel);
      validate(*hits, channels_);
    }
    auto const tracks = given.has("tracks") ? tracks_from(given["tracks"]) : std::vector<PhotonTrack>();
    bool const color_bar = given.get<bool>("color_bar") && hits && !hits->empty();
    std::optional<Path> output;
    given.read("output", output);

    auto picture = std::make_unique<Picture>(call([&] {
      display_->set_event(hits, tracks);
      Picture drawn = draw(*display_, settings);
      if (color_bar) draw_color_bar(drawn, display_->legend(settings));
      if (!output) return drawn;
      OutputFile file(*output, display_->files());
      write_png(file.temporary(), drawn);
      file.commit();
      return drawn;
    }));
    std::size_t const height = picture->height, width = picture->width;
    void* const pixels = picture->pixels.data();
    nb::capsule const owner(picture.release(),
                            [](void* kept) noexcept { delete static_cast<Picture*>(kept); });
    return nb::borrow<nb::any>(
        nb::cast(nb::ndarray<nb::numpy, std::uint8_t>(pixels, {height, width, sizeof(Color)}, owner)));
  }

 private:
  std::uint32_t channels_;
  Owned<EventDisplay> display_;
};

std::vector<std::string> check(SceneFile const& file, Dict const& arguments) {
  Options const given(arguments);
  Backend const backend = given.backend();
  CheckOptions options{.on_progress = [](double) { StopCheck::poll(); }};
  given.read("rays", options.rays);
  given.read("light", options.light);
  std::vector<std::string> faults;
  for (Fault const& fault : call([&] { return check_scene(backend, file.scene, options); }).faults)
    faults.push_back(describe({fault}, file.scene, 3));
  return faults;
}

}  // namespace

void bind_viewer(nb::module_& module) {
  nb::class_<Display>(module, "Display")
      .def(nb::init<SceneFile const&, Dict const&>())
      .def("render", &Display::render);
  module.def("check_scene", check);
}

}  // namespace kodet::python
