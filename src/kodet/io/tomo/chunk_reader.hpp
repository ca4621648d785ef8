#pragma once

#include <kodet/io/tomo/job.hpp>

namespace kodet::tomo {

/// Reads the rows that some slices need into one of two buffers, so that one chunk can be read while the
/// one before it is in use.
class ChunkReader {
 public:
  ChunkReader(Scan& scan, Preparation const& preparation);

  /// The most rows in a chunk of this many slices.
  int rows_for(int slices) const;

  /// The two buffers' size for such chunks.
  std::size_t buffer_bytes(int slices) const;

  /// Prepares for chunks of up to `slices` slices from `rows`. Compressed frames are read ahead in
  /// `spare_bytes`; returns how many times each must still be unpacked.
  int reserve(int slices, RowRange rows, std::size_t spare_bytes);

  /// The result lasts until the next call but one.
  Chunk read(int first_row, int slices);

 private:
  RowRange with_margins(RowRange rows) const;
  std::size_t row_bytes() const;

  std::unique_ptr<Frames>* parts_[3];
  int detector_rows_;
  int binning_;
  int margin_;
  int reserved_rows_ = 0;
  LargeVector<std::byte> buffers_[2][3];
  int current_ = 0;
};

}  // namespace kodet::tomo
