#include <algorithm>
#include <cinttypes>
#include <cstdio>

#include <CLI/CLI.hpp>

#include <kodet/cli/progress.hpp>
#include <kodet/cli/simulate.hpp>
#include <kodet/core/error.hpp>
#include <kodet/daq/shared_run.hpp>
#include <kodet/io/optics/event_file.hpp>
#include <kodet/io/optics/light_file.hpp>
#include <kodet/io/optics/scene_file.hpp>

namespace kodet::cli {
namespace {

struct Arguments {
  std::string scene, input, steps, output;
  std::pair<float, float> cherenkov_range;
  std::uint64_t photons = 0;
  std::uint64_t events = 1;
  std::string first_scatter = "natural";
  bool save_photons = false;
  std::vector<std::string> with_flags, without_flags;
  SimulationOptions options;
};

template <class Names>
std::vector<std::string> strings(Names const& names) {
  return {names.begin(), names.end()};
}

template <class Names>
int position_in(Names const& names, std::string const& name) {
  return static_cast<int>(std::find(names.begin(), names.end(), name) - names.begin());
}

std::uint32_t flags_named(std::vector<std::string> const& names) {
  std::uint32_t flags = 0;
  for (std::string const& name : names) flags |= 1U << position_in(flag_names, name);
  return flags;
}

SimulationOptions options_from(Arguments const& arguments) {
  SimulationOptions options = arguments.options;
  options.transport.first_scatter =
      static_cast<FirstScatter>(position_in(first_scatter_names, arguments.first_scatter));
  FlagFilter const filter{flags_named(arguments.with_flags), flags_named(arguments.without_flags)};
  if (arguments.save_photons || filter.all != 0 || filter.none != 0) options.keep_photons = filter;
  return options;
}

struct Job {
  Light light;
  std::uint64_t events;
  double photons;  ///< 0 where the physics decides.
  std::string origin;
};

Job job_from(Arguments const& arguments, SceneFile& file) {
  if (!arguments.input.empty()) {
    LightFile const input = open_photon_file(file.files.emplace_back(arguments.input));
    return {input.light, input.events, static_cast<double>(input.records), arguments.input};
  }
  if (!arguments.steps.empty()) {
    LightFile const input =
        open_step_file(file.files.emplace_back(arguments.steps),
                       {arguments.cherenkov_range.first, arguments.cherenkov_range.second});
    return {input.light, input.events, 0, arguments.steps};
  }
  if (!file.source)
    throw InputError(arguments.scene, ": has no [source]; add one, or give --input or --steps");
  if (arguments.photons == 0 && std::holds_alternative<Flash>(*file.source)) {
    throw InputError("give the number of photons in each event with --photons");
  }
  return {events_from(*file.source, arguments.photons, arguments.events), arguments.events,
          static_cast<double>(arguments.photons) * static_cast<double>(arguments.events), arguments.scene};
}

void print_summary(FateCounts const& fates, std::uint64_t events, std::string const& where, double seconds) {
  std::printf("%" PRIu64 " photons in %" PRIu64 " event%s, %.3g s on %s\n", fates.total(), events,
              events == 1 ? "" : "s", seconds, where.c_str());
  for (std::size_t i = 0; i < fate_names.size(); ++i) {
    std::printf("  %-17s %12" PRIu64 "  %7.3f%%\n", fate_names[i], fates.counts[i],
                100 * static_cast<double>(fates.counts[i]) /
                    static_cast<double>(std::max<std::uint64_t>(fates.total(), 1)));
  }
}

void simulate(Arguments const& arguments, Ranks& ranks, Backend backend) {
  SceneFile file = read_scene_file(arguments.scene);
  Job const job = job_from(arguments, file);
  SimulationOptions const options = options_from(arguments);
  FateCounts fates;
  double seconds = 0;
  {
    ProgressBar bar("simulating");
    std::optional<EventWriter> writer;
    if (ranks.rank() == 0)
      writer.emplace(arguments.output, file.files, RunSummary{backend, job.events, file.scene.channels()},
                     options);
    Simulator simulator = at_place(arguments.scene, [&] { return Simulator(backend, file.scene, file.daq); });
    double done = 0;
    at_place(job.origin, [&] {
      kodet::simulate(ranks, simulator, job.light, options, [&](Results const& part) {
        writer->append(part);
        fates += part.fates;
        if (!part.hits.empty()) done = part.hits.back().event / static_cast<double>(job.events);
        bar.update(job.photons > 0 ? static_cast<double>(fates.total()) / job.photons : done);
      });
      if (writer && fates.total() == 0 && job.photons > 0)
        throw InputError("the track makes no light: it is too slow, and nothing scintillates");
    });
    if (!writer) return;
    writer->commit();
    seconds = bar.elapsed_seconds();
  }
  print_summary(fates, job.events, text(to_string(backend), " (", describe(backend), on_ranks(ranks), ")"),
                seconds);
  std::printf("wrote %s\n", arguments.output.c_str());
}

}  // namespace

void add_simulate(CLI::App& app) {
  auto const given = std::make_shared<Arguments>();
  SimulationOptions& options = given->options;
  CLI::App& command =
      add_shared_command(app, "simulate", "Send photons through a detector and read out its channels",
                         [given](Ranks& ranks, Backend backend) { simulate(*given, ranks, backend); });
  command.add_option("scene", given->scene, "The scene, a TOML file")->required();
  command.add_option("-o,--output", given->output, "The HDF5 file to write")->required();
  auto* photons =
      command.add_option("--photons", given->photons, "Photons in each event, from the scene's [source]")
          ->transform(count_from(1));
  auto* events = command.add_option("--events", given->events, "Events")
                     ->transform(count_from(1, max_events))
                     ->capture_default_str();
  auto* input = command.add_option("--input", given->input, "Your own photons instead, as HDF5 or CSV")
                    ->excludes(photons, events);
  auto* steps = command.add_option("--steps", given->steps, "Particles' steps instead, as HDF5 or CSV")
                    ->excludes(photons, events, input);
  command
      .add_option("--cherenkov-range", given->cherenkov_range,
                  "For --steps: the shortest and longest wavelength")
      ->needs(steps);
  command.add_option("--seed", options.transport.seed, "The same seed gives the same result")
      ->transform(count_from(0, ~std::uint64_t{0}))
      ->capture_default_str();
  command
      .add_option("--max-steps", options.transport.max_steps, "Steps before a photon counts as unfinished")
      ->transform(count_from(1, step_limit))
      ->capture_default_str();
  command.add_flag("--weighted", options.transport.weighted,
                   "Absorption lowers weights instead of ending photons");
  command.add_option("--first-scatter", given->first_scatter, "Rayleigh scattering on the first flight")
      ->transform(CLI::IsMember(strings(first_scatter_names), CLI::ignore_case))
      ->capture_default_str();
  command.add_option("--daq-copies", options.daq_copies, "Independent readouts of each event")
      ->transform(count_from(1, max_daq_copies))
      ->capture_default_str();
  command.add_option("--tracks", options.tracks, "Save every step of the first N photons")
      ->transform(count_from(0));
  command.add_flag("--save-photons", given->save_photons, "Save each photon's final state");
  auto const flag = CLI::IsMember(strings(flag_names), CLI::ignore_case);
  command.add_option("--with", given->with_flags, "Save the photons that have all these flags")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(flag);
  command.add_option("--without", given->without_flags, "Save the photons that have none of these flags")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CLI::Validator(flag).description(""));
  command.add_option("--batch-size", options.batch_size, "Photons at a time; it changes no result")
      ->transform(count_from(1, max_batch_photons));
}

}  // namespace kodet::cli
