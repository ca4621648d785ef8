#include <kodet/io/png.hpp>
#include <kodet/io/viewer/picture_file.hpp>

namespace kodet {
namespace {

std::vector<std::uint8_t> rgb_bytes(Picture const& picture) {
  std::vector<std::uint8_t> bytes(3 * picture.pixels.size());
  auto byte = bytes.begin();
  for (Color const pixel : picture.pixels) {
    for (std::uint8_t const value : {pixel.red, pixel.green, pixel.blue}) *byte++ = value;
  }
  return bytes;
}

}  // namespace

std::string encode_png(Picture const& picture) {
  return encode_png(picture.width, picture.height, 3, rgb_bytes(picture));
}

void write_png(Path const& path, Picture const& picture) {
  write_png(path, picture.width, picture.height, 3, rgb_bytes(picture));
}

}  // namespace kodet
