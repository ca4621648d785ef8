#include <iomanip>
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>

#include <kodet/cli/command.hpp>
#include <kodet/cli/seed.hpp>
#include <kodet/core/error.hpp>
#include <kodet/io/seeding/cuts_file.hpp>
#include <kodet/io/seeding/event_file.hpp>
#include <kodet/io/seeding/seeds_file.hpp>
#include <kodet/seeding/host_seeder.hpp>

namespace kodet::cli {
namespace {

struct SeedArguments {
  std::string points, config, output, truth, particles;
};

seeding::EventFile read_event(SeedArguments const& arguments) {
  seeding::EventFile file = seeding::read_points(arguments.points);
  seeding::Event& event = file.event;
  if (!arguments.truth.empty()) {
    if (file.hit_ids.size() != event.points.size()) {
      throw InputError(arguments.points, ": has no column 'hit_id', which --truth needs");
    }
    event.particle_ids = seeding::read_truth(arguments.truth, file.hit_ids);
  }
  if (!arguments.particles.empty()) {
    if (event.particle_ids.size() != event.points.size()) {
      throw InputError(arguments.points, ": has no column 'particle_id'; --particles needs that, or --truth");
    }
    event.particles = seeding::read_particles(arguments.particles);
  }
  return file;
}

std::string share(std::size_t part, std::size_t whole) {
  if (whole == 0) return "undefined (0 of 0";
  double const percent = 100.0 * static_cast<double>(part) / static_cast<double>(whole);
  return text(std::fixed, std::setprecision(1), percent, "% (", part, " of ", whole);
}

void report_performance(seeding::Event const& event, std::vector<seeding::Seed> const& seeds,
                        bool with_particles) {
  auto const performance = with_particles ? measure_performance(seeds, event.particle_ids, event.particles)
                                          : measure_performance(seeds, event.particle_ids);
  std::cout << "efficiency " << share(performance.found, performance.particles)
            << " particles with 3 or more points"
            << (with_particles ? ", pt > 1 GeV, |eta| < 2.5 and vertex_r < 1 mm)\n" : ")\n") << "fake rate "
            << share(performance.fakes, performance.seeds) << " seeds)\n";
}

char const* why_no_seeds(std::size_t points, seeding::Statistics const& statistics) {
  if (points == 0) return "the event has no points";
  if (statistics.points_in_grid == 0)
    return "no point is within rMax and the ranges of z and phi (lengths are in mm)";
  if (statistics.middles == 0) {
    return "no point within the middle radii (rMinMiddle, rMaxMiddle) has others far enough inside and "
           "outside it (lengths are in mm)";
  }
  if (statistics.counts.candidates == 0)
    return "no middle point has both a bottom and a top that pass the dublet cuts";
  return "no pair of dublets passes the triplet cuts and the selection";
}

void seed(SeedArguments const& arguments, Backend backend) {
  seeding::Cuts const cuts =
      arguments.config.empty() ? seeding::Cuts{} : seeding::read_cuts(arguments.config);
  seeding::EventFile const input = read_event(arguments);
  std::vector<Path> const inputs{arguments.points, arguments.config, arguments.truth, arguments.particles};
  // Only a trial for now: an interrupted search should leave no partial file.
  seeding::SeedsFile{arguments.output, inputs};  // NOLINT(bugprone-unused-raii)
  seeding::FoundSeeds const found = seeding::HostSeeder(backend, cuts).find(input.event.points);
  seeding::SeedsFile(arguments.output, inputs).write(found.seeds, found.parameters, input.rows);

  seeding::Statistics const& statistics = found.statistics;
  std::size_t const points = input.event.points.size();
  if (points < input.row_count)
    std::cout << "kept the " << points << " pixel hits among " << input.row_count << " TrackML hits\n";
  std::cout << found.seeds.size() << " seeds from " << points << " points (" << statistics.points_in_grid
            << " in the grid, " << statistics.middles << " middles, " << statistics.counts.dublets()
            << " dublets, " << statistics.counts.candidates << " triplet candidates)\n";
  if (!input.event.particle_ids.empty())
    report_performance(input.event, found.seeds, !arguments.particles.empty());
  if (found.seeds.empty())
    std::cerr << "kodet: warning: no seeds: " << why_no_seeds(points, statistics) << '\n';
}

}  // namespace

void add_seed(CLI::App& app) {
  auto const arguments = std::make_shared<SeedArguments>();
  CLI::App& command = add_command(app, "seed", "Find track seeds among space points",
                                  [arguments](Backend backend) { seed(*arguments, backend); });
  command
      .add_option("points", arguments->points,
                  "CSV of x,y,z,var_r,var_z[,particle_id], or TrackML hits; may be gzipped")
      ->required();
  command.add_option("--config", arguments->config,
                     "TOML file of cuts, with ACTS's names; default: ACTS's defaults");
  command.add_option("-o,--output", arguments->output, "CSV of seeds; gzipped if it ends in .gz")->required();
  command.add_option("--truth", arguments->truth, "TrackML truth file, which gives each hit's particle");
  command.add_option("--particles", arguments->particles,
                     "Particles file, to give the efficiency for primaries above 1 GeV");
}

}  // namespace kodet::cli
