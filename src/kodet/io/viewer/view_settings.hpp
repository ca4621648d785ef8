#pragma once

#include <string_view>

#include <kodet/viewer/color_scale.hpp>
#include <kodet/viewer/frame_options.hpp>

namespace kodet {

/// What to show of a detector and its events. What is left out is chosen to suit them.
struct ViewSettings {
  std::optional<Vec3d> camera{}, target{}, up{};
  std::optional<double> field_of_view{};
  bool inside = false;   ///< Stand in the detector and face the hits.
  FrameOptions frame{};  ///< Its camera is not used.

  std::uint32_t event = 0;
  HitQuantity color_by = HitQuantity::time;
  std::optional<std::pair<float, float>> range{};
  float until = infinity;
  std::size_t tracks = 0;  ///< The most to draw.
};

/// A setting as text, which is the same on the command line and in the page's requests.
struct ViewSetting {
  char const* name;
  char const* form;
  char const* help;
  bool needs_hits;
  void (*read)(std::string_view value, ViewSettings& settings);  ///< Throws InputError.
};

std::span<ViewSetting const> view_settings();

/// From `least` to `most` finite numbers, parted by commas. Throws InputError.
std::vector<double> parse_numbers(std::string_view list, std::size_t least, std::size_t most);

}  // namespace kodet
