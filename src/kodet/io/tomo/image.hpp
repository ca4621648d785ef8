#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <kodet/io/tomo/frames.hpp>

namespace kodet::tomo {

/// One grey image in a TIFF or EDF file.
struct StoredImage {
  enum class Kind { unsigned_integer, signed_integer, real };

  Path file;
  /// Fills `samples` with rows as they are stored, in this machine's byte order.
  void (*read)(StoredImage const& image, int first_row, int rows, std::byte* samples) = nullptr;
  std::uint64_t offset = 0;  ///< Of a TIFF's directory, or of plain samples.
  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
  Kind kind = Kind::unsigned_integer;
  int sample_bytes = 0;
  bool big_endian = false;
  int rows_per_block = 1;
};

/// StoredImage::read for samples that simply follow each other from `offset`.
void read_plain_rows(StoredImage const& image, int first_row, int rows, std::byte* samples);

std::vector<StoredImage> list_tiff_images(Path const& path);
std::vector<StoredImage> list_edf_images(Path const& path);

/// One or more images of one size, as frames.
std::unique_ptr<Frames> open_images(std::vector<StoredImage> images);

}  // namespace kodet::tomo
