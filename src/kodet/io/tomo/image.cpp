#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>

#include <kodet/core/error.hpp>
#include <kodet/io/tomo/image.hpp>
#include <kodet/io/tomo/readers.hpp>
#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo {
namespace {

using Kind = StoredImage::Kind;

template <class From, class To>
void convert(std::byte const* from, std::size_t count, To* to) {
  for (std::size_t i = 0; i < count; ++i) {
    From value;
    std::memcpy(&value, from + i * sizeof value, sizeof value);
    to[i] = static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): it is a number
  }
}

template <class To>
void convert_samples(StoredImage const& image, std::byte const* from, std::size_t count, To* to) {
  int const bytes = image.sample_bytes;
  if (image.kind == Kind::real)
    return (bytes == 4 ? convert<float, To> : convert<double, To>)(from, count, to);
  if (image.kind == Kind::signed_integer) {
    return (bytes == 1   ? convert<std::int8_t, To>
            : bytes == 2 ? convert<std::int16_t, To>
                         : convert<std::int32_t, To>)(from, count, to);
  }
  (bytes == 1   ? convert<std::uint8_t, To>
   : bytes == 2 ? convert<std::uint16_t, To>
                : convert<std::uint32_t, To>)(from, count, to);
}

class ImageFrames final : public Frames {
 public:
  explicit ImageFrames(std::vector<StoredImage> images) : images_(std::move(images)) {
    StoredImage const& first = images_.at(0);
    if (first.rows < 1 || first.rows > max_columns || first.columns < 1 || first.columns > max_columns) {
      throw InputError(first.file.string(), ": has ", first.rows, " rows of ", first.columns,
                       "; use sides of 1 to ", max_columns);
    }
    layout_ = {static_cast<int>(images_.size()), static_cast<int>(first.rows),
               static_cast<int>(first.columns), true};
    for (StoredImage const& image : images_) {
      if (image.rows != first.rows || image.columns != first.columns) {
        throw InputError(image.file.string(), ": has ", image.rows, " rows of ", image.columns, ", but ",
                         first.file.filename().string(), " has ", first.rows, " rows of ", first.columns);
      }
      layout_.sixteen_bit &= image.kind == Kind::unsigned_integer && image.sample_bytes <= 2;
      layout_.rows_per_block = std::max(layout_.rows_per_block, image.rows_per_block);
      if (layout_.files.empty() || layout_.files.back() != image.file) layout_.files.push_back(image.file);
    }
  }

  void read(int first_row, int rows, std::byte* samples) override {
    std::size_t const count = static_cast<std::size_t>(rows) * layout_.columns;
    std::size_t const block = static_cast<std::size_t>(layout_.rows_per_block) * layout_.columns;
    read_in_parallel(
        images_.size(), (count + block) * sizeof(double), [&](std::size_t i, std::vector<std::byte>& stored) {
          stored.resize(count * images_[i].sample_bytes);
          images_[i].read(images_[i], first_row, rows, stored.data());
          if (layout_.sixteen_bit) {
            convert_samples(images_[i], stored.data(), count,
                            reinterpret_cast<std::uint16_t*>(samples) + i * count);
          } else {
            convert_samples(images_[i], stored.data(), count, reinterpret_cast<float*>(samples) + i * count);
          }
        });
  }

 private:
  std::vector<StoredImage> images_;
};

}  // namespace

void read_plain_rows(StoredImage const& image, int first_row, int rows, std::byte* samples) {
  std::size_t const row_bytes = image.columns * image.sample_bytes;
  std::ifstream file(image.file, std::ios::binary);
  file.seekg(image.offset + first_row * row_bytes);
  if (!file.read(reinterpret_cast<char*>(samples), rows * row_bytes)) {
    throw InputError(image.file.string(), ": cannot read row ", first_row, " and those after it");
  }
  if (image.big_endian == (std::endian::native == std::endian::big)) return;
  for (std::size_t i = 0; i < rows * row_bytes; i += image.sample_bytes) {
    std::reverse(samples + i, samples + i + image.sample_bytes);
  }
}

std::unique_ptr<Frames> open_images(std::vector<StoredImage> images) {
  return std::make_unique<ImageFrames>(std::move(images));
}

}  // namespace kodet::tomo
