#include <iostream>

#include <CLI/CLI.hpp>

#include <kodet/cli/map.hpp>
#include <kodet/cli/progress.hpp>
#include <kodet/io/optics/map_file.hpp>
#include <kodet/io/optics/scene_file.hpp>
#include <kodet/pdf/shared_analysis.hpp>

namespace kodet::cli {
namespace {

struct Arguments {
  std::string scene, output;
  std::vector<double> low, high;
  std::uint64_t seed = 0;
  MapRequest request;
};

void map(Arguments const& arguments, Ranks& ranks, Backend backend) {
  SceneFile const file = read_scene_file(arguments.scene);
  if (!file.source || !std::holds_alternative<Flash>(*file.source)) {
    throw InputError(arguments.scene,
                     ": a map needs an isotropic or beam [source], which gives the wavelengths");
  }
  auto const analyzer =
      at_place(arguments.scene, [&] { return Analyzer::create(backend, file.scene, file.daq); });
  MapRequest request = arguments.request;
  request.flash = std::get<Flash>(*file.source);
  auto const corner = [](std::vector<double> const& given, Vec3d otherwise) {
    return given.empty() ? otherwise : Vec3d{given[0], given[1], given[2]};
  };
  request.region = {corner(arguments.low, analyzer->bounds().low),
                    corner(arguments.high, analyzer->bounds().high)};
  if (request.longest_time == 0)
    request.longest_time = static_cast<float>(2 * length(analyzer->bounds().size()) / speed_of_light);

  double seconds = 0;
  {
    ProgressBar bar("mapping");
    std::optional<MapWriter> writer;
    if (ranks.rank() == 0)
      writer.emplace(arguments.output, file.files, request, analyzer->channels(), arguments.seed);
    make_map(ranks, *analyzer, request, arguments.seed, [&](MapPart const& part) {
      writer->append(part);
      bar.update(static_cast<double>(part.first_voxel + part.voxels) / static_cast<double>(request.voxels()));
    });
    if (!writer) return;
    writer->commit();
    seconds = bar.elapsed_seconds();
  }
  std::cout << request.voxels() << " voxels and " << analyzer->channels() << " channels in "
            << std::setprecision(3) << seconds << " s on " << to_string(backend) << on_ranks(ranks)
            << "\nwrote " << arguments.output << '\n';
}

}  // namespace

void add_map(CLI::App& app) {
  auto const given = std::make_shared<Arguments>();
  MapRequest& request = given->request;
  CLI::App& command =
      add_shared_command(app, "map", "Tabulate detection probabilities and arrival times over a grid",
                         [given](Ranks& ranks, Backend backend) { map(*given, ranks, backend); });
  command.add_option("scene", given->scene, "The scene, whose [source] is moved to each voxel")->required();
  command.add_option("-o,--output", given->output, "The HDF5 file to write")->required();
  command.add_option("--photons", request.photons, "Photons from each voxel")
      ->required()
      ->transform(count_from(1, max_trials));
  command.add_option("--grid", request.shape, "Voxels along x, y and z; by default 10 10 10")
      ->transform(count_from(1, 1 << 20));
  command.add_option("--low", given->low, "The grid's lower corner; by default the scene's")->expected(3);
  command.add_option("--high", given->high, "The grid's upper corner; by default the scene's")->expected(3);
  command.add_option("--time-bins", request.time_bins, "Bins of each arrival-time histogram")
      ->transform(count_from(1, 1 << 20))
      ->capture_default_str();
  command
      .add_option("--longest-time", request.longest_time,
                  "Where they end; by default twice the scene's diagonal over c")
      ->check(CLI::PositiveNumber);
  command.add_option("--seed", given->seed, "The same seed gives the same result")
      ->transform(count_from(0, ~std::uint64_t{0}))
      ->capture_default_str();
}

}  // namespace kodet::cli
