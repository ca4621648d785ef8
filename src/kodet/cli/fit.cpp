#include <iostream>

#include <CLI/CLI.hpp>

#include <kodet/cli/fit.hpp>
#include <kodet/cli/progress.hpp>
#include <kodet/io/optics/fit_file.hpp>
#include <kodet/io/optics/readout_file.hpp>
#include <kodet/io/optics/scene_file.hpp>
#include <kodet/pdf/shared_analysis.hpp>

namespace kodet::cli {
namespace {

struct Arguments {
  std::string scene, events, output;
  std::uint64_t photons = 0;
  bool time_only = false;
  SourceFitOptions options;
};

void fit(Arguments const& arguments, Ranks& ranks, Backend backend) {
  SceneFile file = read_scene_file(arguments.scene);
  if (!file.source) throw InputError(arguments.scene, ": has no [source] to serve as the hypothesis");
  if (arguments.photons == 0 && std::holds_alternative<Flash>(*file.source))
    throw InputError("give the number of photons in each event with --photons");
  ReadoutFile const events(file.files.emplace_back(arguments.events), file.scene.channels());

  std::array<std::uint64_t, fit_status_names.size()> outcomes{};
  double seconds = 0;
  {
    ProgressBar bar("fitting");
    SourceFitOptions options = arguments.options;
    options.use_charge = !arguments.time_only && events.has_charge();
    options.on_probe = [&] { ranks.check(); };
    SourceFitter fitter = at_place(arguments.scene, [&] {
      return SourceFitter(backend, file.scene, file.daq, *file.source, arguments.photons, options);
    });
    auto const read = [&](std::uint64_t i) { return events.read(static_cast<std::uint32_t>(i)); };
    std::optional<FitWriter> writer;
    if (ranks.rank() == 0) writer.emplace(arguments.output, file.files, fitter.names());
    // A flaw in a late event must not cost the hours spent on the earlier ones.
    for (std::uint64_t i = ranks.rank(); i < events.events(); i += ranks.size()) read(i);
    fit_events(ranks, fitter, events.events(), read, [&](FittedEvent const& fitted) {
      writer->append(fitted.event, fitted.channels_hit, fitted.fit);
      ++outcomes.at(static_cast<int>(fitted.fit.status));
      bar.update((fitted.event + 1.0) / static_cast<double>(events.events()));
    });
    if (!writer) return;
    writer->commit();
    seconds = bar.elapsed_seconds();
  }
  std::cout << events.events() << " events in " << std::setprecision(3) << seconds << " s on "
            << to_string(backend) << on_ranks(ranks) << '\n';
  for (std::size_t i = 0; i < outcomes.size(); ++i)
    std::cout << "  " << std::left << std::setw(15) << fit_status_names[i] << outcomes[i] << '\n';
  std::cout << "wrote " << arguments.output << '\n';
}

}  // namespace

void add_fit(CLI::App& app) {
  auto const given = std::make_shared<Arguments>();
  CLI::App& command =
      add_shared_command(app, "fit", "Fit the scene's source to events, by simulating it",
                         [given](Ranks& ranks, Backend backend) { fit(*given, ranks, backend); });
  command.add_option("scene", given->scene, "The scene, whose [source] is the hypothesis")->required();
  command
      .add_option("events", given->events,
                  "An output of simulate, or a table of event, channel, time and charge")
      ->required();
  command.add_option("-o,--output", given->output, "The CSV file to write")->required();
  command
      .add_option("--photons", given->photons,
                  "Photons in each event; a track has its physical number by default")
      ->transform(count_from(1));
  command.add_flag("--direction", given->options.free_direction, "Fit the direction of a beam or track too");
  command.add_flag("--yield", given->options.free_yield, "Fit a factor on the light too");
  command.add_flag("--time-only", given->time_only, "Leave the channels' charges out of the likelihood");
  command.add_option("--effort", given->options.effort, "Multiplies the photons simulated for each fit")
      ->check(CLI::Range(0.01, 1000.0))
      ->capture_default_str();
  command.add_option("--seed", given->options.seed, "The same seed gives the same result")
      ->transform(count_from(0, ~std::uint64_t{0}))
      ->capture_default_str();
}

}  // namespace kodet::cli
