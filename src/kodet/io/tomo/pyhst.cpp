#include <iomanip>

#include <kodet/core/error.hpp>
#include <kodet/io/table.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/tomo/parameter_file.hpp>
#include <kodet/io/tomo/pyhst.hpp>
#include <kodet/io/tomo/stack.hpp>

namespace kodet::tomo {
namespace {

using File = ParameterFile;

struct NumberedFiles {
  std::vector<Path> paths;
  int interval;
};

/// `group` is empty for the projections, and "FF_" for the flats, whose keys are named a little differently.
NumberedFiles numbered_files(File& file, std::string const& group) {
  std::string const stem = group.empty() ? "FILE_" : group;
  std::string const prefix = file.require(stem + "PREFIX", &File::path).string();
  std::string const postfix = file.string(stem + "POSTFIX").value_or(".edf");
  int const first = file.whole_number(group + "NUM_FIRST_IMAGE").value_or(0);
  int const last = file.require(group + "NUM_LAST_IMAGE", &File::whole_number);
  int const length = file.whole_number(group + "LENGTH_OF_NUMERICAL_PART").value_or(4);
  int const digits = file.flag(group + "NUMBER_LENGTH_VARIES").value_or(false) ? 0 : length;
  NumberedFiles files = {{}, file.whole_number(group + "FILE_INTERVAL").value_or(1)};
  if (files.interval == 0) file.refuse(group + "FILE_INTERVAL", "is 0");
  if (digits > 20) file.refuse(group + "LENGTH_OF_NUMERICAL_PART", "is above 20");
  if (last < first) file.refuse(group + "NUM_LAST_IMAGE", "is before the first");
  if ((last - first) / files.interval >= max_angles)
    file.refuse(group + "NUM_LAST_IMAGE", text("asks for more than ", max_angles, " frames"));
  for (int number = first; number <= last; number += files.interval) {
    files.paths.emplace_back(text(prefix, std::setw(digits), std::setfill('0'), number, postfix));
    require_readable(files.paths.back());
  }
  return files;
}

void refuse_other_geometries(File& file) {
  if (!file.flag("ROTATION_VERTICAL").value_or(true))
    file.refuse("ROTATION_VERTICAL", "is NO, but kodet needs a vertical axis");
  for (char const* key :
       {"CONICITY", "CONICITY_FAN", "DZPERPROJ", "DXPERPROJ", "MULTIFRAME", "STEAM_INVERTER"}) {
    if (file.flag(key).value_or(false))
      file.refuse(key, "asks for a kind of scan that kodet does not reconstruct");
  }
}

void read_frames(File& file, Job& job) {
  ScanSource& source = job.source;
  NumberedFiles const projections = numbered_files(file, "");
  source.projections = projections.paths;
  source.normalized = !file.flag("CORRECT_FLATFIELD").value_or(false);
  if (file.flag("SUBTRACT_BACKGROUND").value_or(false)) {
    if (source.normalized) file.refuse("SUBTRACT_BACKGROUND", "needs CORRECT_FLATFIELD");
    source.darks = {file.require("BACKGROUND_FILE", &File::path)};
  }
  if (!source.normalized && file.flag("FLATFIELD_CHANGING").value_or(false)) {
    NumberedFiles const flats = numbered_files(file, "FF_");
    for (Path const& flat : flats.paths) {
      source.flat_positions.push_back(static_cast<double>(source.flats.size()) * flats.interval /
                                      projections.interval);
      source.flats.push_back({flat});
    }
    job.preparation.interpolate_flats = flats.paths.size() > 1;
    file.string("FLATFIELD_FILE");
  } else if (!source.normalized) {
    source.flats = {{file.require("FLATFIELD_FILE", &File::path)}};
  }
}

void read_geometry(File& file, Job& job) {
  ScanSource& source = job.source;
  source.angle_step = file.number("ANGLE_BETWEEN_PROJECTIONS");
  source.angle_offset = file.number("ANGLE_OFFSET").value_or(0);
  if (auto const angles = file.path("ANGLES_FILE")) {
    source.angles = angles->string();
    source.angle_step.reset();
    job.other_inputs.push_back(*angles);
  }
  if (source.angles.empty() && !source.angle_step) file.refuse("ANGLE_BETWEEN_PROJECTIONS", "is missing");
  job.center = file.number("ROTATION_AXIS_POSITION");

  StoredImage const frame = list_images({source.projections.front()}).front();
  int const sizes[] = {static_cast<int>(frame.columns), static_cast<int>(frame.columns),
                       static_cast<int>(frame.rows)};
  for (auto const& [key, size] : {std::pair{"NUM_IMAGE_1", sizes[0]}, {"NUM_IMAGE_2", sizes[2]}}) {
    if (file.whole_number(key).value_or(size) != size)
      file.refuse(key, text("differs from the ", size, " of ", frame.file.string()));
  }
  // PyHST counts voxels from 1, and includes the last.
  int first[3];
  int end[3];
  for (int axis = 0; axis < 3; ++axis) {
    first[axis] = file.whole_number(text("START_VOXEL_", axis + 1)).value_or(1) - 1;
    end[axis] = file.whole_number(text("END_VOXEL_", axis + 1)).value_or(sizes[axis]);
  }
  job.rows = {first[2], end[2]};
  // A slice wider than the detector is how PyHST asks for half-acquisition.
  job.half_acquisition = end[0] > sizes[0] || end[1] > sizes[1];
  if (first[0] != 0 || first[1] != 0 || end[0] < sizes[0] || end[1] < sizes[1]) {
    job.region = {first[0], first[1], end[0] - first[0], end[1] - first[1]};
  }
}

void read_shifts(File& file, Job& job) {
  if (!file.flag("DO_AXIS_CORRECTION").value_or(false)) return;
  Path const path = file.require("AXIS_CORRECTION_FILE", &File::path);
  job.other_inputs.push_back(path);
  Table const table(path, Table::Kind::list);
  // The file may go on to the frames taken for alignment after the scan.
  for (std::size_t row = 0; row < std::min(table.rows(), job.source.projections.size()); ++row) {
    job.shifts.push_back(table.finite_number(row, 0));
    if (table.columns() > 1 && table.finite_number(row, 1) != 0) {
      throw InputError(table.place(row), ": has a vertical shift, but kodet corrects only horizontal ones");
    }
  }
}

void read_preparation(File& file, Job& job) {
  job.preparation.logarithm = file.flag("TAKE_LOGARITHM").value_or(true);
  auto const pixel_micron = file.number("IMAGE_PIXEL_SIZE_1");
  if (pixel_micron) job.pixel_size_mm = *pixel_micron / 1e3;
  if (auto const height = file.number("IMAGE_PIXEL_SIZE_2"); height && height != pixel_micron)
    file.mark_unused("IMAGE_PIXEL_SIZE_2");
  if (file.flag("DO_PAGANIN").value_or(false)) {
    job.preparation.paganin_length =
        file.require("PAGANIN_Lmicron", &File::number) / file.require("IMAGE_PIXEL_SIZE_1", &File::number);
  }
  if (file.flag("DO_CCD_FILTER").value_or(false)) {
    auto const threshold = parse_number<double>(file.entry("CCD_FILTER_PARA", "threshold").value_or(""));
    if (!threshold) file.refuse("CCD_FILTER_PARA", "has no threshold");
    job.preparation.zinger_threshold = threshold.value_or(0);
    file.string("CCD_FILTER");
  }
}

/// Marks the keys whose values ask for what kodet does anyway.
void accept_defaults(File& file) {
  for (char const* key : {"FBFILTER", "BINNING", "OUTPUT_RECONSTRUCTION"}) {
    if (auto const value = file.string(key); value && *value != "1" && lowercase(*value) != "yes")
      file.mark_unused(key);
  }
  if (file.entry("OPTIONS", "padding").value_or("e") != "e" ||
      file.entry("OPTIONS", "axis_to_the_center").value_or("y") != "y") {
    file.mark_unused("OPTIONS");
  }
}

}  // namespace

PyhstJob read_pyhst(Path const& path) {
  File file(path);
  Job job = {.other_inputs = {path}};
  refuse_other_geometries(file);
  read_frames(file, job);
  read_geometry(file, job);
  read_shifts(file, job);
  read_preparation(file, job);
  accept_defaults(file);
  job.output = file.path("OUTPUT_FILE").value_or("");
  return {job, file.unused_keys()};
}

}  // namespace kodet::tomo
