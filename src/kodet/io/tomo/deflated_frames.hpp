#pragma once

#include <array>
#include <optional>

#include <kodet/io/hdf5.hpp>

namespace kodet::tomo {

/// Unpacks the gzipped chunks of a (frame, row, column) dataset on several threads. HDF5 would use one.
class DeflatedFrames {
 public:
  /// Nothing unless the filters are gzip, or shuffle and gzip. The dataset must outlive the result.
  static std::optional<DeflatedFrames> of(hdf5::Dataset const& dataset);

  /// Fills `samples` with these rows of `frames`, which rise, converted to `type`. Returns false if a chunk
  /// is missing, damaged or stored in another way; HDF5 then has to read it, or say what is wrong.
  bool read(std::vector<hsize_t> const& frames, hsize_t first_row, hsize_t rows, hid_t type,
            std::byte* samples) const;

 private:
  using Triple = std::array<hsize_t, 3>;

  DeflatedFrames(hdf5::Dataset const& dataset, bool shuffled);

  std::size_t chunk_samples() const { return chunk_[0] * chunk_[1] * chunk_[2]; }
  /// Leaves the chunk's stored samples at the start of `scratch`.
  bool unpack(Triple const& corner, std::vector<std::byte>& scratch) const;

  hdf5::Dataset const* dataset_;
  hdf5::Handle stored_type_;
  std::size_t stored_bytes_;
  Triple chunk_{};
  bool shuffled_;
};

}  // namespace kodet::tomo
