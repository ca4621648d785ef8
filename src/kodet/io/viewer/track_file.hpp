#pragma once

#include <kodet/io/records.hpp>
#include <kodet/viewer/tracks.hpp>

namespace kodet {

/// The photon tracks of an event file.
class TrackFile {
 public:
  static bool has_tracks(Path const& path);

  explicit TrackFile(Path const& path);

  /// An event's first tracks, `most` at most.
  std::vector<PhotonTrack> read(std::uint32_t event, std::size_t most) const;

 private:
  struct Extent {
    std::uint32_t event;
    std::uint32_t points;
    std::size_t first;
  };

  Records points_;
  std::vector<Extent> tracks_;  ///< Ordered by event.
};

}  // namespace kodet
