#pragma once

#include <kodet/io/tomo/job.hpp>
#include <kodet/io/tomo/volume.hpp>

namespace kodet::tomo {

/// Where a job's slices lie in its scan. Centres are given before binning, and geometries are after it.
class JobLayout {
 public:
  /// Throws InputError if the job's rows are not the scan's.
  JobLayout(Job const& job, Scan const& scan);

  /// The rows that become slices.
  RowRange rows() const { return rows_; }
  int slice_count() const { return rows_.count() / binning_; }
  int detector_rows() const { return scan_.projections->layout().rows; }

  Geometry geometry_at(double center) const;
  /// The same, but throws InputError if it cannot be reconstructed.
  Geometry checked_geometry(double center) const;
  /// The geometry that needs the most memory, among these centres or, if there are none, among all.
  Geometry largest_geometry(std::vector<double> const& centers) const;

  /// The output's shape and settings; `sure` is false for a centre that was found with doubts.
  VolumeInfo describe(double center, bool sure) const;

 private:
  RowRange choose_rows() const;

  Job const& job_;
  Scan const& scan_;
  std::string name_;
  int binning_;
  RowRange rows_;
};

}  // namespace kodet::tomo
