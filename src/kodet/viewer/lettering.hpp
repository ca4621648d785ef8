#pragma once

#include <string_view>

#include <kodet/viewer/picture.hpp>

namespace kodet::viewer {

/// In pixels, for ASCII text whose lines are `size` pixels high.
int text_width(std::string_view words, float size);

/// Writes ASCII text that begins at `left`, with its digits centred on the row `middle`.
void draw_text(Picture& picture, std::string_view words, float size, int left, int middle, Color color);

}  // namespace kodet::viewer
