#include <kodet/cli/viewer/replies.hpp>
#include <kodet/cli/viewer/routes.hpp>
#include <kodet/io/viewer/picture_file.hpp>

namespace kodet::embedded {
std::string_view page_html();
std::string_view page_css();
std::string_view page_js();
std::string_view camera_js();
std::string_view charts_js();
std::string_view frames_js();
}  // namespace kodet::embedded

namespace kodet::cli {
namespace {

using Query = PrivateServer::Query;

/// The page always sends its own cut and range, if it has them.
ViewSettings settings_from(Query const& query, ViewSettings const& start) {
  ViewSettings settings;
  settings.frame = start.frame;
  settings.frame.cut.reset();
  settings.inside = query.contains("inside");
  for (ViewSetting const& setting : view_settings()) {
    if (auto const given = query.find(setting.name); given != query.end())
      at_place(setting.name, [&] { setting.read(given->second, settings); });
  }
  return settings;
}

std::pair<float, float> pixel_pair(Query const& query, std::string const& name) {
  auto const pair =
      at_place(name, [&] { return parse_numbers(query.contains(name) ? query.at(name) : "", 2, 2); });
  if (std::max(std::fabs(pair[0]), std::fabs(pair[1])) > max_picture_side)
    throw InputError(name, ": is outside the picture");
  return {static_cast<float>(pair[0]), static_cast<float>(pair[1])};
}

std::string with_token(std::string page, std::string const& token) {
  constexpr std::string_view mark = "%TOKEN%";
  for (auto at = page.find(mark); at != std::string::npos; at = page.find(mark, at))
    page.replace(at, mark.size(), token);
  return page;
}

}  // namespace

void add_routes(PrivateServer& server, EventDisplay& display, ViewSettings const& start) {
  auto const add_file = [&](char const* path, char const* type, std::string_view contents) {
    server.get(path, text(type, "; charset=utf-8"),
               [body = with_token(std::string(contents), server.token())](Query const&) { return body; });
  };
  add_file("/", "text/html", embedded::page_html());
  add_file("/page.css", "text/css", embedded::page_css());
  add_file("/page.js", "text/javascript", embedded::page_js());
  add_file("/camera.js", "text/javascript", embedded::camera_js());
  add_file("/charts.js", "text/javascript", embedded::charts_js());
  add_file("/frames.js", "text/javascript", embedded::frames_js());

  constexpr char const* json = "application/json";
  server.get("/scene", json, [&](Query const&) { return scene_reply(display, start); });
  server.get("/camera", json,
             [&](Query const& query) { return camera_reply(display, settings_from(query, start)); });
  server.get("/event", json,
             [&](Query const& query) { return event_reply(display, settings_from(query, start)); });
  server.get("/frame", "image/png", [&](Query const& query) {
    ViewSettings const settings = settings_from(query, start);
    if (!query.contains("rows")) return encode_png(display.picture(settings));
    auto const [first, count] = pixel_pair(query, "rows");
    return encode_png(display.rows(settings, static_cast<int>(first), static_cast<int>(count)));
  });
  server.get("/pick", json, [&](Query const& query) {
    auto const [x, y] = pixel_pair(query, "at");
    return pick_reply(display, settings_from(query, start), x, y);
  });
}

}  // namespace kodet::cli
