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
  server.get("/frame", "image/png",
             [&](Query const& query) { return encode_png(display.picture(settings_from(query, start))); });
  server.get("/pick", json, [&](Query const& query) {
    auto const at =
        at_place("at", [&] { return parse_numbers(query.contains("at") ? query.at("at") : "", 2, 2); });
    return pick_reply(display, settings_from(query, start), static_cast<float>(at[0]),
                      static_cast<float>(at[1]));
  });
}

}  // namespace kodet::cli
