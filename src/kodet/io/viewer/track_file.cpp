#include <algorithm>
#include <numeric>

#include <kodet/io/viewer/track_file.hpp>

namespace kodet {

bool TrackFile::has_tracks(Path const& path) {
  return hdf5::is_hdf5(path) && hdf5::exists(hdf5::open_file(path), "/tracks/sizes");
}

TrackFile::TrackFile(Path const& path) : points_(path, "tracks", "event") {
  Records const tracks(path, "tracks", "sizes");
  auto const sizes = tracks.read_indices("sizes", 0, tracks.size());
  if (std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) != points_.size())
    throw InputError(path.string(), ": /tracks/sizes does not add up to the ", points_.size(), " points");
  auto const events = points_.read_indices("event", 0, points_.size());
  std::size_t first = 0;
  for (std::uint32_t const size : sizes) {
    if (size > 0) tracks_.push_back({events[first], size, first});
    first += size;
  }
  std::ranges::stable_sort(tracks_, {}, &Extent::event);
}

std::vector<PhotonTrack> TrackFile::read(std::uint32_t event, std::size_t most) const {
  std::span<Extent const> chosen(std::ranges::lower_bound(tracks_, event, {}, &Extent::event),
                                 std::ranges::upper_bound(tracks_, event, {}, &Extent::event));
  chosen = chosen.first(std::min(most, chosen.size()));
  if (chosen.empty()) return {};
  std::size_t const first = chosen.front().first;
  std::size_t const count = chosen.back().first + chosen.back().points - first;
  auto const positions = points_.read({"position", {"x", "y", "z"}, Quantity::length}, first, count);
  auto const times = points_.read({"time", Quantity::time}, first, count);

  std::vector<PhotonTrack> tracks;
  for (Extent const& extent : chosen) {
    PhotonTrack& track = tracks.emplace_back();
    for (std::size_t i = extent.first - first; track.size() < extent.points; ++i)
      track.push_back(
          {{positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]}, static_cast<float>(times[i])});
  }
  return tracks;
}

}  // namespace kodet
