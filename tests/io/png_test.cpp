#include <numeric>

#include <png.h>

#include <kodet/io/png.hpp>

#include "../support/testing.hpp"

namespace kodet {
namespace {

TEST(Png, ReadsBackForEveryChannelCount) {
  test::ScratchFolder const folder;
  Path const path = folder.path() / "picture.png";
  for (int const channels : {1, 3, 4}) {
    std::vector<std::uint8_t> pixels(5 * 3 * channels);
    std::iota(pixels.begin(), pixels.end(), 100);
    write_png(path, 5, 3, channels, pixels);

    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    ASSERT_TRUE(png_image_begin_read_from_file(&image, path.c_str()));
    EXPECT_EQ(image.width, 5);
    std::vector<std::uint8_t> read(PNG_IMAGE_SIZE(image));
    ASSERT_TRUE(png_image_finish_read(&image, nullptr, read.data(), 0, nullptr));
    EXPECT_EQ(read, pixels);
  }
}

TEST(Png, RefusesPixelsOfAnotherShape) {
  std::vector<std::uint8_t> const pixels(12);
  EXPECT_REFUSED(encode_png(2, 3, 2, pixels), "1, 3 or 4 channels");
  EXPECT_REFUSED(encode_png(2, 3, 3, pixels), "12 bytes are not a picture of 2 x 3 x 3");
}

}  // namespace
}  // namespace kodet
