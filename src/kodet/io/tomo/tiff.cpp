#include <algorithm>

#include <kodet/core/error.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/tomo/image.hpp>
#include <kodet/io/tomo/tiff_file.hpp>
#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo {
namespace {

using Kind = StoredImage::Kind;

// Read, without mapping the file into memory.
constexpr char const* read_mode = "rm";

template <class T>
T field(TIFF* file, std::uint32_t tag) {
  T value = {};
  TIFFGetFieldDefaulted(file, tag, &value);
  return value;
}

/// A strip is taken as a tile as wide as the image.
struct Tiling {
  explicit Tiling(TIFF* file)
      : tiled(TIFFIsTiled(file) != 0),
        width(field<std::uint32_t>(file, tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH)),
        height(tiled ? field<std::uint32_t>(file, TIFFTAG_TILELENGTH)
                     : std::min(field<std::uint32_t>(file, TIFFTAG_ROWSPERSTRIP),
                                field<std::uint32_t>(file, TIFFTAG_IMAGELENGTH))) {}

  bool tiled;
  std::int64_t width;
  std::int64_t height;
};

void read_rows(StoredImage const& image, int first_row, int rows, std::byte* samples) {
  TiffFile const file(image.file, read_mode);
  if (TIFFCurrentDirOffset(file) != image.offset) file.check(TIFFSetSubDirectory(file, image.offset) != 0);
  auto const [tiled, width, height] = Tiling(file);
  std::int64_t const columns = image.columns;
  std::int64_t const bytes = image.sample_bytes;
  std::int64_t const end_row = first_row + rows;
  std::int64_t const tile_bytes = width * height * bytes;
  auto const tile = std::make_unique_for_overwrite<std::byte[]>(tile_bytes);
  for (std::int64_t top = first_row / height * height; top < end_row; top += height) {
    std::int64_t const bottom = std::min(top + height, end_row);
    for (std::int64_t left = 0; left < columns; left += width) {
      tmsize_t const read =
          tiled ? TIFFReadEncodedTile(file, TIFFComputeTile(file, left, top, 0, 0), tile.get(), tile_bytes)
                : TIFFReadEncodedStrip(file, top / height, tile.get(), tile_bytes);
      file.check(read >= (bottom - top) * width * bytes);
      for (std::int64_t row = std::max<std::int64_t>(top, first_row); row < bottom; ++row) {
        std::copy_n(&tile[(row - top) * width * bytes], std::min(width, columns - left) * bytes,
                    samples + ((row - first_row) * columns + left) * bytes);
      }
    }
  }
}

StoredImage describe(Path const& path, TIFF* file) {
  int const bits = field<std::uint16_t>(file, TIFFTAG_BITSPERSAMPLE);
  int const format = field<std::uint16_t>(file, TIFFTAG_SAMPLEFORMAT);
  int const channels = field<std::uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL);
  bool const real = format == SAMPLEFORMAT_IEEEFP;
  if (channels != 1) throw InputError(path.string(), ": has ", channels, " channels, but a frame is grey");
  if (format > SAMPLEFORMAT_VOID || (bits != 32 && (real ? bits != 64 : bits != 8 && bits != 16))) {
    throw InputError(path.string(), ": has samples of ", bits,
                     " bits; use integers of 8, 16 or 32, or floats of 32 or 64");
  }
  Tiling const tiling(file);
  std::int64_t const rows = field<std::uint32_t>(file, TIFFTAG_IMAGELENGTH);
  std::int64_t const columns = field<std::uint32_t>(file, TIFFTAG_IMAGEWIDTH);
  constexpr std::int64_t most_overhang = 2048;
  if (tiling.width < 1 || tiling.height < 1 || tiling.width > columns + most_overhang ||
      tiling.height > rows + most_overhang) {
    throw InputError(path.string(), ": has blocks of ", tiling.height, " rows of ", tiling.width);
  }
  if (field<std::uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
      static_cast<double>(rows) * columns * bits / 8 > file_size(path)) {
    throw InputError(path.string(), ": ends before its ", rows, " rows of ", columns, " do");
  }
  return {.file = path,
          .read = read_rows,
          .offset = TIFFCurrentDirOffset(file),
          .rows = static_cast<std::uint64_t>(rows),
          .columns = static_cast<std::uint64_t>(columns),
          .kind = real                         ? Kind::real
                  : format == SAMPLEFORMAT_INT ? Kind::signed_integer
                                               : Kind::unsigned_integer,
          .sample_bytes = bits / 8,
          .rows_per_block = static_cast<int>(tiling.height)};
}

/// Beyond 4 GB, ImageJ writes one directory, with the number of images in its description.
std::vector<StoredImage> images_of_only_directory(StoredImage image, TIFF* file) {
  char const* const stored = field<char*>(file, TIFFTAG_IMAGEDESCRIPTION);
  std::string_view description = stored != nullptr ? stored : "";
  std::string_view const key = "\nimages=";
  if (!description.starts_with("ImageJ") || !description.contains(key)) return {image};
  description.remove_prefix(description.find(key) + key.size());
  int const count = parse_number<int>(take_line(description)).value_or(1);
  if (count <= 1) return {image};

  image.read = read_plain_rows;
  image.offset = TIFFGetStrileOffset(file, 0);
  image.big_endian = TIFFIsBigEndian(file) != 0;
  image.rows_per_block = 1;
  double const bytes = static_cast<double>(image.rows) * image.columns * image.sample_bytes;
  if (count > max_angles || field<std::uint16_t>(file, TIFFTAG_COMPRESSION) != COMPRESSION_NONE ||
      image.offset + count * bytes > file_size(image.file)) {
    throw InputError(image.file.string(), ": does not hold the ", count,
                     " images that its description names");
  }
  std::vector<StoredImage> images(count, image);
  for (int i = 0; i < count; ++i) images[i].offset += i * static_cast<std::uint64_t>(bytes);
  return images;
}

}  // namespace

std::vector<StoredImage> list_tiff_images(Path const& path) {
  require_readable(path);
  TiffFile const file(path, read_mode);
  if (TIFFLastDirectory(file) != 0) return images_of_only_directory(describe(path, file), file);
  std::vector<StoredImage> images;
  while (true) {
    bool const thumbnail = (field<std::uint32_t>(file, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
    if (!thumbnail || images.empty()) images.push_back(describe(path, file));
    if (TIFFLastDirectory(file) != 0) return images;
    // A file that was cut short must not pass for a shorter stack.
    file.check(TIFFReadDirectory(file) != 0);
  }
}

}  // namespace kodet::tomo
