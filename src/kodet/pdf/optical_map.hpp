#pragma once

#include <algorithm>
#include <array>

#include <kodet/geometry/box.hpp>
#include <kodet/pdf/observation.hpp>
#include <kodet/photon/source_description.hpp>

namespace kodet {

/// A flash at the centre of each voxel of a grid. Voxels are numbered with z fastest.
struct MapRequest {
  Flash flash;  ///< Its position is not used, and times count from its own.
  Boxd region;
  std::array<std::uint32_t, 3> shape{10, 10, 10};
  std::uint64_t photons = 0;  ///< From each voxel.
  float longest_time = 0;     ///< The histograms run from 0 to this.
  std::uint32_t time_bins = 32;
  /// Only the voxels from the first up to, but without, the end are made.
  std::uint64_t first_voxel = 0, end_voxel = ~std::uint64_t{0};

  std::uint64_t voxels() const { return std::uint64_t{shape[0]} * shape[1] * shape[2]; }
  std::uint64_t voxels_to_make() const {
    return std::max(std::min(end_voxel, voxels()), first_voxel) - first_voxel;
  }
  Vec3d centre_of(std::uint64_t voxel) const;
  void validate(std::uint32_t channels) const;
};

/// Consecutive voxels of a map.
struct MapPart {
  std::uint64_t first_voxel = 0;
  std::uint64_t voxels = 0;
  std::vector<std::uint32_t> hits;    ///< [voxel][channel], at any time.
  std::vector<std::uint32_t> counts;  ///< [voxel][channel][time]
};

}  // namespace kodet
