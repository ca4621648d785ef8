#pragma once

#include <kodet/io/tomo/scan.hpp>
#include <kodet/io/units.hpp>

namespace kodet::tomo {

/// The projections' angles as a file has them.
struct StoredAngles {
  std::string place;
  std::vector<double> values;
  Unit unit;
};

/// Sets the frames of `scan` from a Data Exchange file, or a NeXus file with an image key. Returns the
/// file's angles, unless it has none or `source` replaces them from outside it.
std::optional<StoredAngles> open_hdf5_scan(ScanSource const& source, Scan& scan);

}  // namespace kodet::tomo
