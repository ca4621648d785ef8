#include <kodet/geometry/assembly.hpp>
#include <kodet/pdf/optical_map.hpp>

namespace kodet {

Vec3d MapRequest::centre_of(std::uint64_t voxel) const {
  auto const along = [&](int axis, std::uint64_t index) {
    return region.low[axis] +
           region.size()[axis] * (static_cast<double>(index % shape[axis]) + 0.5) / shape[axis];
  };
  return {along(0, voxel / shape[2] / shape[1]), along(1, voxel / shape[2]), along(2, voxel)};
}

void MapRequest::validate(std::uint32_t channels) const {
  flash.validate();
  for (Vec3d const corner : {region.low, region.high}) kodet::validate(Transform{corner});
  for (int axis = 0; axis < 3; ++axis) {
    if (region.size()[axis] < 0 || shape[axis] == 0)
      throw InputError("a map's region must rise, and have a voxel or more, on each axis");
  }
  if (channels == 0) throw InputError("the scene has no channels to map; place a solid with channels = true");
  if (photons == 0 || photons > max_trials)
    throw InputError("a voxel takes from 1 to ", max_trials, " photons, not ", photons);
  if (time_bins == 0 || !(longest_time > 0 && longest_time < infinity))
    throw InputError("a map needs a time bin or more, and a longest time above 0");
  double const voxel_count = static_cast<double>(shape[0]) * shape[1] * shape[2];
  double const voxel_bins = static_cast<double>(channels) * time_bins;
  if (voxel_count > 0x1p32 || voxel_bins > 0x1p30 || voxel_count * voxel_bins > 0x1p40) {
    throw InputError("the map would have ", voxel_count, " voxels of ", voxel_bins,
                     " bins; the limits are 2^32, 2^30, and 2^40 for their product");
  }
}

}  // namespace kodet
