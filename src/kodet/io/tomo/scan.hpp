#pragma once

#include <optional>
#include <string>

#include <kodet/io/tomo/frames.hpp>
#include <kodet/tomo/chunks.hpp>

namespace kodet::tomo {

enum class AngleUnit { degrees, radians };

/// Where a scan is stored. Each path of a stack is a TIFF or EDF file, a folder of them or a pattern with *.
struct ScanSource {
  std::vector<Path> projections{};  ///< One HDF5 file, or a stack.
  std::string entry{};              ///< In an HDF5 file with several scans, the group or dataset to take.

  /// A stack for each series. These, and the darks, replace the scan's own.
  std::vector<std::vector<Path>> flats{};
  /// For each series; by default they are spread evenly from before the first projection to after the last.
  std::vector<double> flat_positions{};
  std::vector<Path> darks{};
  bool normalized = false;  ///< The projections need no flats or darks.

  /// At most one of these three replaces the scan's own angles.
  std::string angles{};                 ///< A text file, or the path of a dataset in the scan.
  std::optional<double> angle_step{};   ///< In degrees.
  std::optional<double> angle_range{};  ///< In degrees, ending one step after the last projection.
  std::optional<AngleUnit> angle_unit{};
  double angle_offset = 0;  ///< In degrees; it turns the slices.
};

struct Scan {
  std::unique_ptr<Frames> projections{};
  std::unique_ptr<Frames> flats{};  ///< This and the darks may be null.
  std::unique_ptr<Frames> darks{};
  std::vector<FlatSeries> flat_series{};
  std::vector<double> angles{};      ///< In radians.
  std::vector<std::string> notes{};  ///< What was assumed, for the user to see.

  ScanShape shape() const;
  std::vector<Path> files() const;
};

/// Opens a scan and checks that its parts fit each other. No frame is read yet.
Scan open_scan(ScanSource const& source);

/// The axis's shifts in a table: its only column or row, or the column named "shift".
std::vector<double> read_number_list(Path const& path);

}  // namespace kodet::tomo
