#include <algorithm>

#include <kodet/viewer/color_bar.hpp>
#include <kodet/viewer/lettering.hpp>

namespace kodet {
namespace {

constexpr Color ink{236, 240, 246};
constexpr Color panel{11, 14, 20, 224};

void fill(Picture& picture, int left, int top, int width, int height, Color color) {
  for (int y = top; y < top + height; ++y) {
    for (int x = left; x < left + width; ++x) picture.blend(x, y, color);
  }
}

/// A triangle on the row `base`, which points up for a `sense` of -1 and down for 1.
void draw_point(Picture& picture, int left, int base, int width, int sense, Color color) {
  for (int row = 0; row < width; ++row) {
    for (int x = 0; x < width; ++x) {
      float const inside = static_cast<float>(width - row - std::abs(2 * x + 1 - width)) / 2 + 0.25F;
      picture.blend(left + x, base + sense * (row + 1), color, clamp(inside, 0.0F, 1.0F));
    }
  }
}

}  // namespace

void draw_color_bar(Picture& picture, Legend const& legend) {
  int const unit = std::max(std::min(picture.height / 32, picture.width / 40), 11);
  auto const size = static_cast<float>(unit);
  int labels = 0;
  for (auto const& tick : legend.ticks) labels = std::max(labels, viewer::text_width(tick.label, size));
  int const title = viewer::text_width(legend.title, size);
  int const bar_width = unit * 4 / 5;
  int const scale_width = bar_width + unit / 2 + labels;
  int const width = std::max(title, scale_width) + unit;
  int const left = picture.width - width - unit * 2 / 3;
  int const length = std::max(picture.height / 2, 2);
  int const top = (picture.height - length) / 2 + unit;
  int const bottom = top + length - 1;
  int const bar_left = left + (width - scale_width) / 2;

  fill(picture, left, top - 3 * unit, width, length + unit * 17 / 4, panel);
  viewer::draw_text(picture, legend.title, size, left + (width - title) / 2, top - 2 * unit, ink);
  for (int row = 0; row < length; ++row) {
    fill(picture, bar_left, bottom - row, bar_width, 1,
         spectrum_color(static_cast<float>(row) / static_cast<float>(length - 1)));
  }
  if (legend.hits_above) draw_point(picture, bar_left, top, bar_width, -1, spectrum_color(1));
  if (legend.hits_below) draw_point(picture, bar_left, bottom, bar_width, 1, spectrum_color(0));
  for (auto const& tick : legend.ticks) {
    int const row = bottom - static_cast<int>(std::lround(tick.share * static_cast<float>(length - 1)));
    fill(picture, bar_left + bar_width, row, unit / 4, std::max(unit / 16, 1), ink);
    viewer::draw_text(picture, tick.label, size, bar_left + bar_width + unit / 2, row, ink);
  }
}

}  // namespace kodet
