#include <nlohmann/json.hpp>

#include <kodet/cli/viewer/replies.hpp>
#include <kodet/io/text.hpp>
#include <kodet/photon/photon.hpp>

namespace kodet::cli {
namespace {

using Json = nlohmann::json;

/// A file's name need not be UTF-8.
std::string serialized(Json const& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json json_of(Vec3d v) { return {v.x, v.y, v.z}; }

Json json_of(Camera const& camera) {
  return {{"position", json_of(camera.position)},
          {"target", json_of(camera.target)},
          {"up", json_of(camera.up)},
          {"fov", camera.field_of_view}};
}

Json json_of(Legend const& legend) {
  Json ticks = Json::array();
  for (auto const& tick : legend.ticks) ticks.push_back({{"share", tick.share}, {"label", tick.label}});
  return {
      {"title", legend.title}, {"ticks", ticks}, {"below", legend.hits_below}, {"above", legend.hits_above}};
}

Json spectrum() {
  constexpr int steps = 120;
  Json colors;
  for (int i = 0; i <= steps; ++i) {
    Color const color = spectrum_color(static_cast<float>(i) / steps);
    colors.push_back({color.red, color.green, color.blue});
  }
  return colors;
}

/// Over the times of the main pulse, with as much again after it; the rest are counted apart.
Json time_histogram(std::vector<Readout> const& hits) {
  constexpr int bins = 56;
  ColorScale axis = fit_scale(hits, HitQuantity::time);
  if (!hits.empty()) {
    float const last = std::ranges::max(hits, {}, &Readout::time).time;
    axis.high = clamp(last, axis.high, 2 * axis.high - axis.low);
  }
  std::vector<int> counts(bins);
  int earlier = 0;
  int later = 0;
  for (Readout const& hit : hits) {
    if (hit.time < axis.low) {
      ++earlier;
    } else if (hit.time > axis.high) {
      ++later;
    } else {
      ++counts[std::min(static_cast<int>(bins * axis.share(hit.time)), bins - 1)];
    }
  }
  return {{"low", axis.low},    {"high", axis.high}, {"counts", counts},
          {"earlier", earlier}, {"later", later},    {"axis", json_of(make_legend(hits, axis))}};
}

}  // namespace

std::string scene_reply(EventDisplay& display, ViewSettings const& start) {
  Json reply = {{"name", display.files().front().filename().string()},
                {"low", json_of(display.bounds().low)},
                {"high", json_of(display.bounds().high)},
                {"events", display.events()},
                {"has_charge", display.has_charge()},
                {"has_tracks", display.has_tracks()},
                {"spectrum", spectrum()},
                {"camera", json_of(display.camera(start))},
                {"samples", start.frame.samples},
                {"event", start.event},
                {"color_by", start.color_by == HitQuantity::time ? "time" : "charge"},
                {"tracks", start.tracks}};
  if (start.until < infinity) reply["until"] = start.until;
  if (start.range) reply["range"] = *start.range;
  if (auto const& cut = start.frame.cut)
    reply["cut"] = {{"normal", json_of(normalized(cut->normal))}, {"offset", cut->offset}};
  return serialized(reply);
}

std::string camera_reply(EventDisplay& display, ViewSettings const& settings) {
  return serialized(json_of(display.camera(settings)));
}

std::string event_reply(EventDisplay& display, ViewSettings const& settings) {
  std::vector<Readout> const& hits = display.hits(settings);
  ColorScale const scale = display.scale(settings);
  Json histogram = time_histogram(hits);
  auto start = histogram["low"].get<float>();
  for (PhotonTrack const& track : display.tracks(settings)) start = std::min(start, track.front().time);
  double charge = 0;
  for (Readout const& hit : hits) charge += hit.charge;
  return serialized({{"channels", hits.size()},
                     {"charge", charge},
                     {"tracks", display.tracks(settings).size()},
                     {"low", scale.low},
                     {"high", scale.high},
                     {"start", start},
                     {"legend", json_of(display.legend(settings))},
                     {"histogram", std::move(histogram)}});
}

std::string pick_reply(EventDisplay& display, ViewSettings const& settings, float x, float y) {
  SceneIndex const& index = display.index();
  std::vector<Readout> const& hits = display.hits(settings);
  Json faces = Json::array();
  for (SeenFace const& face : display.pick(settings, x, y)) {
    Part const& part = index.solid(face.copy).parts[face.part];
    Json entry = {{"solid", index.solid(face.copy).name},
                  {"copy", index.number_in_solid(face.copy)},
                  {"part", face.part},
                  {"inside", part.inside},
                  {"outside", part.outside},
                  {"surface", joined(index.surfaces().of(part))},
                  {"position", json_of(face.position)},
                  {"share", face.share}};
    std::int32_t const channel = index.channel(face.copy);
    if (channel != no_channel) entry["channel"] = channel;
    if (auto const hit = std::ranges::find(hits, channel, &Readout::channel); hit != hits.end()) {
      entry["time"] = hit->time;
      if (display.has_charge()) entry["charge"] = hit->charge;
    }
    faces.push_back(std::move(entry));
  }
  return serialized(faces);
}

}  // namespace kodet::cli
