#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <kodet/io/file.hpp>

namespace kodet::tomo {

struct FrameLayout {
  int count = 0;
  int rows = 0;
  int columns = 0;
  bool sixteen_bit = false;  ///< Reads give std::uint16_t, and otherwise float.
  int rows_per_block = 1;    ///< Reading any row costs as much as reading this many, as with compression.
  std::vector<Path> files{};

  /// Of one row of one frame.
  std::size_t row_bytes() const { return static_cast<std::size_t>(columns) * (sixteen_bit ? 2 : 4); }
};

/// Detector frames in files, read some rows at a time.
class Frames {
 public:
  virtual ~Frames() = default;

  FrameLayout const& layout() const { return layout_; }

  /// Fills `samples` with these rows of every frame, as (frame, row, column).
  virtual void read(int first_row, int rows, std::byte* samples) = 0;

  /// Throws InputError if the file has room for a frame that was never written.
  virtual void require_written() const {}

 protected:
  FrameLayout layout_;
};

/// The same frames, read `rows_held` rows at a time from among the rows `first_row` to `end_row`, so that
/// compressed frames are not unpacked again for each few rows.
std::unique_ptr<Frames> read_ahead(std::unique_ptr<Frames> frames, int rows_held, int first_row, int end_row);

}  // namespace kodet::tomo
