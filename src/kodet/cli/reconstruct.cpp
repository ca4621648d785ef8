#include <cmath>
#include <iomanip>
#include <iostream>

#include <CLI/CLI.hpp>
#include <unistd.h>

#include <kodet/cli/command.hpp>
#include <kodet/cli/progress.hpp>
#include <kodet/cli/reconstruct.hpp>
#include <kodet/core/error.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/tomo/pyhst.hpp>

namespace kodet::cli {
namespace {

using namespace tomo;

/// What is not given keeps its default, or its value in a .par file.
struct Arguments {
  std::vector<std::string> scan;
  std::string output, preview, entry, angles, angle_unit, values, shifts, method, filter;
  std::vector<std::vector<std::string>> flats;
  std::vector<std::string> darks;
  std::optional<double> center, angle_step, angle_range, zingers, paganin, energy, distance, pixel_size,
      memory;
  std::optional<int> iterations, rings, binning;
  std::string rows, region, sweep;
  bool half_acquisition = false;
  bool interpolate_flats = false;
};

void note(std::string const& message) {
  // On a terminal, the note takes the progress bar's line.
  std::cerr << (isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "") << "kodet: " << message << '\n';
}

void set_source(Arguments const& given, Job& job) {
  ScanSource& source = job.source;
  source.entry = given.entry;
  if (!given.flats.empty()) {
    source.flats.clear();
    source.flat_positions.clear();
    for (auto const& series : given.flats) source.flats.emplace_back(series.begin(), series.end());
  }
  if (!given.darks.empty()) source.darks.assign(given.darks.begin(), given.darks.end());
  if (!given.values.empty()) {
    source.normalized = given.values != "counts";
    job.preparation.logarithm = given.values != "attenuation";
  }
  if (source.normalized && !(given.flats.empty() && given.darks.empty())) {
    throw InputError("--flats and --darks go with --values counts");
  }
  if (!given.angles.empty() || given.angle_step || given.angle_range) {
    source.angles = given.angles;
    source.angle_step = given.angle_step;
    source.angle_range = given.angle_range;
    job.other_inputs.emplace_back(given.angles);
  }
  if (!given.angle_unit.empty())
    source.angle_unit = given.angle_unit == "radians" ? AngleUnit::radians : AngleUnit::degrees;
}

/// From `fewest` to `most` numbers, with `separator` between them.
template <class Number>
std::vector<Number> numbers_of(char const* option, std::string given, char separator, std::size_t fewest,
                               std::size_t most) {
  std::string const shown = given;
  std::ranges::replace(given, separator, '\n');
  std::vector<Number> numbers;
  bool readable = !given.ends_with('\n');
  for (std::string_view rest = given; !rest.empty();) {
    auto const number = parse_number<Number>(trimmed(take_line(rest)));
    readable = readable && number && *number >= -1e6 && *number <= 1e6;
    numbers.push_back(number.value_or(0));
  }
  if (!readable || numbers.size() < fewest || numbers.size() > most)
    throw InputError("'", shown, "' is not of the form ", option);
  return numbers;
}

std::vector<double> trial_centers(double from, double to, double step) {
  constexpr int most = 10000;
  double const steps = std::floor((to - from) / step + 1e-6);
  if (!(step > 0 && steps >= 0 && steps < most)) {
    throw InputError("--sweep ", from, ":", to, ":", step, " does not rise through 1 to ", most, " centres");
  }
  std::vector<double> centers;
  for (int i = 0; i <= steps; ++i) centers.push_back(from + i * step);
  return centers;
}

void set_geometry(Arguments const& given, Job& job) {
  job.preparation.binning = given.binning.value_or(1);
  validate(job.preparation);
  if (given.center) job.center = given.center;
  if (!given.sweep.empty()) {
    auto const sweep = numbers_of<double>("--sweep FROM:TO[:STEP]", given.sweep, ':', 2, 3);
    job.sweep = trial_centers(sweep[0], sweep[1], sweep.size() > 2 ? sweep[2] : 0.5);
  }
  if (!given.shifts.empty()) {
    job.shifts = read_number_list(given.shifts);
    job.other_inputs.emplace_back(given.shifts);
  }
  job.half_acquisition |= given.half_acquisition;
  if (!given.rows.empty()) {
    auto const rows = numbers_of<int>("--rows FIRST[:END]", given.rows, ':', 1, 2);
    job.rows = {rows[0], rows.size() > 1 ? rows[1] : rows[0] + job.preparation.binning};
  }
  if (job.region) {
    // A .par file's region is in the detector's pixels.
    auto const [x, y, width, height] = *job.region;
    int const binning = job.preparation.binning;
    job.region = {x / binning, y / binning, width / binning, height / binning};
  }
  if (!given.region.empty()) {
    auto const region = numbers_of<int>("--region X,Y,WIDTH,HEIGHT", given.region, ',', 4, 4);
    job.region = {region[0], region[1], region[2], region[3]};
  }
  if (given.pixel_size) job.pixel_size_mm = given.pixel_size;
}

void set_processing(Arguments const& given, Job& job) {
  Algorithm& algorithm = job.algorithm;
  if (!given.method.empty()) algorithm.method = method_named(lowercase(given.method));
  if (!given.filter.empty()) algorithm.filter = filter_named(lowercase(given.filter));
  algorithm.iterations = given.iterations.value_or(0);
  if (is_iterative(algorithm.method) && algorithm.filter != Filter::ramp)
    throw InputError("--filter goes with the methods exact and fast");
  if (!is_iterative(algorithm.method) && given.iterations)
    throw InputError("--iterations goes with the methods sirt and cgls");

  Preparation& preparation = job.preparation;
  preparation.interpolate_flats |= given.interpolate_flats;
  preparation.zinger_threshold = given.zingers.value_or(preparation.zinger_threshold);
  preparation.ring_width = given.rings.value_or(0);
  if (!given.paganin) return;
  if (!given.energy || !given.distance || !job.pixel_size_mm)
    throw InputError("--paganin needs --energy, --distance and --pixel-size");
  preparation.paganin_length =
      paganin_length(*given.paganin, *given.energy, *given.distance, *job.pixel_size_mm);
}

void reconstruct(Ranks& ranks, Backend backend, Arguments const& given) {
  Job job = {.source = {.projections = {given.scan.begin(), given.scan.end()}}};
  std::string ignored;
  if (given.scan.size() == 1 && lowercase(given.scan[0]).ends_with(".par")) {
    PyhstJob const read = read_pyhst(given.scan[0]);
    job = read.job;
    ignored = joined(read.ignored_keys);
  }
  set_source(given, job);
  set_geometry(given, job);
  set_processing(given, job);
  if (!given.output.empty()) job.output = given.output;
  if (job.output.empty()) throw InputError("give the output with -o");
  job.preview = given.preview;
  if (given.memory) job.memory_bytes = static_cast<std::size_t>(*given.memory * (1 << 30));

  JobSummary summary;
  double seconds = 0;
  {
    ProgressBar bar("reconstructing");
    summary = run_job(ranks, backend, job, {note, [&](double done) { bar.update(done); }});
    seconds = bar.elapsed_seconds();
  }
  if (ranks.rank() > 0) return;
  if (!ignored.empty()) note(given.scan[0] + ": these keys were not honoured: " + ignored);
  if (!job.sweep.empty()) {
    std::cout << "centres " << job.sweep.front() << " to " << job.sweep.back() << ", one a slice\n";
  } else if (!job.center) {
    std::cout << "centre " << std::setprecision(8) << summary.center
              << (summary.center_sure ? "\n" : " (unsure)\n");
  }
  std::cout << job.output.string() << ": " << summary.slices << " x " << summary.height << " x "
            << summary.width << " in " << std::setprecision(3) << seconds << " s on " << describe(backend)
            << on_ranks(ranks) << '\n';
}

void add_scan_options(CLI::App& command, Arguments& to) {
  command.option_defaults()->group("Scan");
  command.add_option("--entry", to.entry, "The group to read, in an HDF5 file with several scans");
  command.add_option("--flats", to.flats, "TIFF or EDF flats; repeat the option for each series")
      ->type_name("FILES");
  command.add_option("--darks", to.darks, "TIFF or EDF darks")->type_name("FILES");
  command.add_option("--values", to.values, "What the projections hold (default: counts)")
      ->transform(CLI::IsMember({"counts", "transmission", "attenuation"}, CLI::ignore_case));
  command.add_option("--angles", to.angles, "A text file of angles, or a dataset of the scan");
  command.add_option("--angle-range", to.angle_range,
                     "Degrees turned, to one step after the last projection");
  command.add_option("--angle-step", to.angle_step, "Degrees from one projection to the next");
  command.add_option("--angle-unit", to.angle_unit, "Of stored angles, whatever the file says")
      ->transform(CLI::IsMember({"degrees", "radians"}, CLI::ignore_case));
}

void add_geometry_options(CLI::App& command, Arguments& to) {
  command.option_defaults()->group("Geometry");
  auto* const center = command.add_option(
      "--center", to.center, "The axis's column, 0 being the middle of the first (default: found)");
  command.add_option("--sweep", to.sweep, "Write the middle row's slice for each trial centre")
      ->type_name("FROM:TO[:STEP]")
      ->excludes(center);
  command.add_option("--shifts", to.shifts, "A text file of the axis's shift in each projection, in pixels");
  command.add_flag("--half-acquisition", to.half_acquisition, "A full turn with the axis near one side");
  command.add_option("--rows", to.rows, "Detector rows, from 0 and without END")->type_name("FIRST[:END]");
  command.add_option("--region", to.region, "The part of each slice to make")->type_name("X,Y,WIDTH,HEIGHT");
}

void add_preparation_options(CLI::App& command, Arguments& to) {
  command.option_defaults()->group("Preparation");
  command.add_flag("--interpolate-flats", to.interpolate_flats,
                   "Between flat series, instead of averaging them");
  command.add_option("--zingers", to.zingers,
                     "Replace transmissions this far from their neighbours' median; try 0.1");
  command.add_option("--rings", to.rings, "Remove stripes up to this many columns wide; try 5");
  command.add_option("--bin", to.binning, "Average this many columns and rows");
  command.add_option("--paganin", to.paganin, "Retrieve the phase, for this delta / beta");
  command.add_option("--energy", to.energy, "Of the beam, in keV");
  command.add_option("--distance", to.distance, "From the sample to the detector, in mm");
  command.add_option("--pixel-size", to.pixel_size, "At the sample, in mm")
      ->check(CLI::Range(1e-9, 1e3).description(""));
}

}  // namespace

void add_reconstruct(CLI::App& app) {
  auto const given = std::make_shared<Arguments>();
  CLI::App& command =
      add_shared_command(app, "reconstruct", "Reconstruct a parallel-beam tomography scan",
                         [given](Ranks& ranks, Backend backend) { reconstruct(ranks, backend, *given); });
  command
      .add_option("scan", given->scan,
                  "An HDF5 or NeXus file, a PyHST .par file, or TIFF or EDF files, their folder or a pattern")
      ->required();
  command.add_option("-o,--output", given->output,
                     "A .h5, .tif or .vol volume, or a .png of the middle slice");
  command.add_option("--preview", given->preview, "Also write the middle slice as a .png");
  command.add_option("--method", given->method, "exact (default), fast, sirt or cgls");
  command.add_option("--filter", given->filter, "ramp (default), shepp-logan, hann, hamming or parzen");
  command.add_option("--iterations", given->iterations, "Of sirt (default: 200) or cgls (default: 20)")
      ->transform(count_from(1, 100000));
  command.add_option("--memory", given->memory, "The cap on buffers, in GiB (default: half of the memory)")
      ->check(CLI::Range(1e-6, 1e6).description(""));
  add_scan_options(command, *given);
  add_geometry_options(command, *given);
  add_preparation_options(command, *given);
}

}  // namespace kodet::cli
