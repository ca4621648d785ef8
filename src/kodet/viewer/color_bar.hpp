#pragma once

#include <kodet/viewer/color_scale.hpp>
#include <kodet/viewer/picture.hpp>

namespace kodet {

/// Draws a labelled colour bar at the picture's right edge. It is pointed at an end that has hits beyond it.
void draw_color_bar(Picture& picture, Legend const& legend);

}  // namespace kodet
