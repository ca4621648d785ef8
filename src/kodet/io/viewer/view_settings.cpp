#include <limits>

#include <kodet/io/optics/color_reader.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/viewer/view_settings.hpp>

namespace kodet {
namespace {

using Text = std::string_view;

double number(Text value) { return parse_numbers(value, 1, 1)[0]; }

Vec3d point(Text value) {
  auto const numbers = parse_numbers(value, 3, 3);
  return {numbers[0], numbers[1], numbers[2]};
}

template <class Whole>
Whole whole(Text value, Whole low, Whole high = std::numeric_limits<Whole>::max()) {
  auto const given = parse_number<double>(trimmed(value));
  if (!(given && *given >= low && *given <= high && *given == std::floor(*given)))
    throw InputError(excerpt(value), " is not a whole number from ", low, " to ", high);
  return static_cast<Whole>(*given);
}

void read_size(Text value, ViewSettings& settings) {
  std::size_t const cross = value.find_first_of("xX,");
  if (cross == Text::npos) throw InputError(excerpt(value), " is not a size such as 1920x1080");
  settings.frame.width = whole(value.substr(0, cross), 1, max_picture_side);
  settings.frame.height = whole(value.substr(cross + 1), 1, max_picture_side);
}

void read_cut(Text value, ViewSettings& settings) {
  auto const numbers = parse_numbers(value, 3, 4);
  settings.frame.cut = {{numbers[0], numbers[1], numbers[2]}, numbers.size() == 4 ? numbers[3] : 0};
}

void read_quantity(Text value, ViewSettings& settings) {
  std::string const name = lowercase(value);
  if (name != "time" && name != "charge") throw InputError(excerpt(value), " is neither time nor charge");
  settings.color_by = name == "time" ? HitQuantity::time : HitQuantity::charge;
}

void read_range(Text value, ViewSettings& settings) {
  auto const ends = parse_numbers(value, 2, 2);
  settings.range = {static_cast<float>(ends[0]), static_cast<float>(ends[1])};
  ColorScale{{}, settings.range->first, settings.range->second}.validate();
}

constexpr ViewSetting all_settings[] = {
    {"camera", "X,Y,Z", "Where the camera stands", false,
     [](Text value, ViewSettings& to) { to.camera = point(value); }},
    {"target", "X,Y,Z", "The point that it looks at", false,
     [](Text value, ViewSettings& to) { to.target = point(value); }},
    {"up", "X,Y,Z", "The direction that is up (default: z)", false,
     [](Text value, ViewSettings& to) { to.up = point(value); }},
    {"fov", "RAD", "The field of view, from top to bottom", false,
     [](Text value, ViewSettings& to) { to.field_of_view = number(value); }},
    {"cut", "X,Y,Z[,MM]", "Hide all that lies in this direction from the origin, or beyond MM", false,
     read_cut},
    {"layers", "N", "The most faces to see through (default: 10)", false,
     [](Text value, ViewSettings& to) { to.frame.layers = whole(value, 1, max_layers); }},
    {"background", "RRGGBB", "The background's colour", false,
     [](Text value, ViewSettings& to) { to.frame.background = parse_color(value); }},
    {"size", "WxH", "In pixels (default: 1920x1080)", false, read_size},
    {"samples", "N", "N x N rays for each pixel (default: 2)", false,
     [](Text value, ViewSettings& to) { to.frame.samples = whole(value, 1, max_samples); }},
    {"event", "N", "The event to show, counted from 0", true,
     [](Text value, ViewSettings& to) { to.event = whole<std::uint32_t>(value, 0); }},
    {"color-by", "time|charge", "What the colours of hit channels show (default: time)", true, read_quantity},
    {"range", "LOW,HIGH", "The ends of the colour bar (default: from the hit channels)", true, read_range},
    {"until", "NS", "Show only what has happened by this time", true,
     [](Text value, ViewSettings& to) { to.until = static_cast<float>(number(value)); }},
    {"tracks", "N", "Draw the event's first N photon tracks", true,
     [](Text value, ViewSettings& to) { to.tracks = whole<std::uint32_t>(value, 0); }},
};

}  // namespace

std::span<ViewSetting const> view_settings() { return all_settings; }

std::vector<double> parse_numbers(std::string_view list, std::size_t least, std::size_t most) {
  std::vector<double> numbers;
  for (std::size_t start = 0; start <= list.size();) {
    std::size_t const end = std::min(list.find(',', start), list.size());
    Text const word = trimmed(list.substr(start, end - start));
    auto const value = parse_number<double>(word);
    if (!value || !std::isfinite(*value)) throw InputError(excerpt(word), " is not a finite number");
    numbers.push_back(*value);
    start = end + 1;
  }
  if (numbers.size() < least || numbers.size() > most) {
    throw InputError("expected ", least, least == most ? "" : text(" or ", most),
                     most == 1 ? " number" : " numbers parted by commas", ", not ", excerpt(list));
  }
  return numbers;
}

}  // namespace kodet
