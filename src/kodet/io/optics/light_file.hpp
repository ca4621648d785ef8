#pragma once

#include <kodet/daq/run_description.hpp>
#include <kodet/io/file.hpp>

namespace kodet {

/// A user's light, from a table, or from an HDF5 file, which is read in parts.
struct LightFile {
  Light light;
  std::uint64_t records = 0;
  std::uint64_t events = 1;  ///< One more than the last record's event.
};

/// In HDF5, the group /photons.
LightFile open_photon_file(Path const& path);

/// In HDF5, the group /steps.
LightFile open_step_file(Path const& path, WavelengthRange cherenkov = {});

}  // namespace kodet
