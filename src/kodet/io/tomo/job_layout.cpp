#include <kodet/core/error.hpp>
#include <kodet/core/math.hpp>
#include <kodet/io/tomo/job_layout.hpp>

namespace kodet::tomo {

JobLayout::JobLayout(Job const& job, Scan const& scan)
    : job_(job),
      scan_(scan),
      name_(job.source.projections.front().string()),
      binning_(job.preparation.binning),
      rows_(choose_rows()) {}

RowRange JobLayout::choose_rows() const {
  RowRange const rows = job_.rows.value_or(RowRange{0, detector_rows()});
  if (rows.first < 0 || rows.end > detector_rows() || rows.first >= rows.end) {
    throw InputError(name_, ": the rows ", rows.first, ":", rows.end,
                     " are not among its rows 0:", detector_rows());
  }
  int const slices = rows.count() / binning_;
  if (slices == 0)
    throw InputError(name_, ": a binning of ", binning_, " needs that many rows, not ", rows.count());
  bool const middle_only = !job_.sweep.empty() || volume_format(job_.output) == VolumeFormat::png;
  int const first = rows.first + (middle_only ? slices / 2 * binning_ : 0);
  return {first, first + (middle_only ? 1 : slices) * binning_};
}

Geometry JobLayout::geometry_at(double center) const {
  Geometry geometry = {scan_.angles,
                       scan_.shape().columns / binning_,
                       (center + 0.5) / binning_ - 0.5,
                       job_.shifts,
                       job_.half_acquisition,
                       job_.region};
  for (double& shift : geometry.shifts) shift /= binning_;
  return geometry;
}

Geometry JobLayout::checked_geometry(double center) const {
  Geometry geometry = geometry_at(center);
  at_place(binning_ == 1 ? name_ : name_ + ", binned", [&] { validate(geometry); });
  return geometry;
}

Geometry JobLayout::largest_geometry(std::vector<double> const& centers) const {
  if (centers.empty()) {
    Geometry geometry = geometry_at(0);
    double largest_shift = 0;
    for (double const shift : geometry.shifts) largest_shift = max(largest_shift, std::abs(shift));
    double const middle = (geometry.columns - 1) / 2.0;
    double const center = job_.half_acquisition ? min(1.5 + largest_shift, middle) : middle;
    return checked_geometry((center + 0.5) * binning_ - 0.5);
  }
  Geometry largest = checked_geometry(centers.front());
  for (double const center : centers) {
    Geometry const geometry = checked_geometry(center);
    if (slice_size(geometry) > slice_size(largest)) largest = geometry;
  }
  return largest;
}

VolumeInfo JobLayout::describe(double center, bool sure) const {
  Region const region = output_region(checked_geometry(center));
  Algorithm const& algorithm = job_.algorithm;
  Preparation const& preparation = job_.preparation;
  VolumeInfo info = {.slices = job_.sweep.empty() ? slice_count() : static_cast<int>(job_.sweep.size()),
                     .height = region.height,
                     .width = region.width,
                     .centers = job_.sweep};
  auto const set = [&](char const* name, double value) { info.settings.emplace_back(name, value); };
  info.settings = {{"units", "attenuation per pixel"}, {"method", to_string(algorithm.method)}};
  if (is_iterative(algorithm.method)) {
    set("iterations", iteration_count(algorithm));
  } else {
    info.settings.emplace_back("filter", to_string(algorithm.filter));
  }
  if (job_.sweep.empty()) {
    set("center", center);
    info.settings.emplace_back("center_source", job_.center ? "given" : sure ? "found" : "unsure");
  }
  set("first_row", rows_.first);
  set("region_x", region.x);
  set("region_y", region.y);
  set("binning", binning_);
  set("half_acquisition", job_.half_acquisition ? 1 : 0);
  set("interpolate_flats", preparation.interpolate_flats ? 1 : 0);
  set("zinger_threshold", preparation.zinger_threshold);
  set("ring_width", preparation.ring_width);
  set("paganin_length", preparation.paganin_length);
  if (job_.pixel_size_mm) info.voxel_size_mm = *job_.pixel_size_mm * binning_;
  return info;
}

}  // namespace kodet::tomo
