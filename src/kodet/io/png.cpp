#include <fstream>

#include <png.h>

#include <kodet/core/error.hpp>
#include <kodet/io/png.hpp>

namespace kodet {

std::string encode_png(int width, int height, int channels, std::span<std::uint8_t const> pixels) {
  if (channels != 1 && channels != 3 && channels != 4) {
    throw InputError("a picture has 1, 3 or 4 channels, not ", channels);
  }
  if (width < 1 || height < 1 || pixels.size() != static_cast<std::size_t>(width) * height * channels) {
    throw InputError(text(pixels.size()), " bytes are not a picture of ", width, " x ", height, " x ",
                     channels);
  }
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width;
  image.height = height;
  image.format = channels == 1 ? PNG_FORMAT_GRAY : channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA;
  image.flags = PNG_IMAGE_FLAG_FAST;

  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error(text("cannot encode the picture: ", image.message));
  }
  bytes.resize(size);
  return bytes;
}

void write_png(Path const& path, int width, int height, int channels, std::span<std::uint8_t const> pixels) {
  std::string const bytes = encode_png(width, height, channels, pixels);
  std::ofstream file(path, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  check_written(file);
}

}  // namespace kodet
