#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

#include <kodet/viewer/lettering.hpp>

namespace kodet::embedded {
std::string_view label_font();
}

namespace kodet::viewer {
namespace {

stbtt_fontinfo const& font() {
  static stbtt_fontinfo const loaded = [] {
    stbtt_fontinfo info{};
    stbtt_InitFont(&info, reinterpret_cast<unsigned char const*>(embedded::label_font().data()), 0);
    return info;
  }();
  return loaded;
}

int advance(char letter, float size) {
  int units = 0;
  stbtt_GetCodepointHMetrics(&font(), letter, &units, nullptr);
  return static_cast<int>(std::lround(static_cast<float>(units) * stbtt_ScaleForPixelHeight(&font(), size)));
}

}  // namespace

int text_width(std::string_view words, float size) {
  int width = 0;
  for (char const letter : words) width += advance(letter, size);
  return width;
}

void draw_text(Picture& picture, std::string_view words, float size, int left, int middle, Color color) {
  float const scale = stbtt_ScaleForPixelHeight(&font(), size);
  int const baseline = middle + static_cast<int>(std::lround(0.32F * size));
  for (char const letter : words) {
    int width = 0, height = 0, x = 0, y = 0;
    unsigned char* const glyph =
        stbtt_GetCodepointBitmap(&font(), scale, scale, letter, &width, &height, &x, &y);
    for (int i = 0; glyph != nullptr && i < width * height; ++i)
      picture.blend(left + x + i % width, baseline + y + i / width, color,
                    static_cast<float>(glyph[i]) / 255);
    stbtt_FreeBitmap(glyph, nullptr);
    left += advance(letter, size);
  }
}

}  // namespace kodet::viewer
