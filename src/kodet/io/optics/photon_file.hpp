#pragma once

#include <kodet/daq/run_description.hpp>
#include <kodet/io/file.hpp>

namespace kodet {

/// A user's photons, from the group /photons of an HDF5 file, which is read in parts, or from a table.
struct PhotonFile {
  explicit PhotonFile(Path const& path);

  std::uint64_t photons = 0;
  std::uint64_t events = 1;  ///< One more than the last photon's event.
  PhotonReader reader;
};

}  // namespace kodet
