#pragma once

#include <kodet/io/viewer/event_display.hpp>

// What the page is told, as JSON.
namespace kodet::cli {

/// What there is to see, and the settings to begin with.
std::string scene_reply(EventDisplay& display, ViewSettings const& start);
std::string camera_reply(EventDisplay& display, ViewSettings const& settings);
/// An event's colour bar and the histogram of its hit times.
std::string event_reply(EventDisplay& display, ViewSettings const& settings);
/// The faces at a point of the frame, from the front.
std::string pick_reply(EventDisplay& display, ViewSettings const& settings, float x, float y);

}  // namespace kodet::cli
