#pragma once

#include <memory>
#include <optional>
#include <span>
#include <variant>

#include <kodet/io/file.hpp>

namespace kodet::tomo {

struct VolumeInfo {
  int slices = 0;
  int height = 0;
  int width = 0;
  /// How the volume was made. HDF5 keeps these as attributes, and TIFF in its description.
  std::vector<std::pair<std::string, std::variant<double, std::string>>> settings{};
  std::vector<double> centers{};  ///< Of each slice of a sweep.
  std::optional<double> voxel_size_mm{};
};

enum class VolumeFormat {
  hdf5,  ///< .h5, .hdf5, .hdf, .nxs or .nx
  tiff,  ///< .tif or .tiff, with a page for each slice
  raw,   ///< .vol, with a .vol.info beside it
  png,   ///< .png: the middle slice, in 8 bits
};

/// Throws InputError if the path's ending names no format.
VolumeFormat volume_format(Path const& path);

/// Writes float32 slices in order. The file appears whole at commit(), or not at all.
class VolumeWriter {
 public:
  /// Throws InputError if the file cannot be written, would not fit on its disk or is one of `inputs`.
  static std::unique_ptr<VolumeWriter> create(Path const& path, VolumeInfo const& info,
                                              std::vector<Path> const& inputs = {});
  virtual ~VolumeWriter() = default;

  /// Whole slices, as (slice, y, x). It may run beside another thread's use of HDF5.
  virtual void append(std::span<float const> slices) = 0;
  virtual void commit() = 0;
};

}  // namespace kodet::tomo
