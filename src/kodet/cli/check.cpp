#include <iostream>

#include <kodet/cli/check.hpp>
#include <kodet/cli/progress.hpp>
#include <kodet/core/error.hpp>
#include <kodet/io/optics/scene_file.hpp>
#include <kodet/io/viewer/fault_text.hpp>

namespace kodet::cli {
namespace {

struct Arguments {
  std::string scene;
  std::uint64_t rays = 0;
  std::uint64_t places = 3;
};

CheckReport run_check(Arguments const& arguments, SceneFile const& file, Backend backend) {
  ProgressBar bar("checking");
  CheckOptions options{arguments.rays, {}, [&](double done) { bar.update(done); }};
  if (file.source)
    options.light = std::visit([](auto const& source) { return source.position; }, *file.source);
  return at_place(arguments.scene, [&] { return check_scene(backend, file.scene, options); });
}

void check(Arguments const& arguments, Backend backend) {
  SceneFile const file = read_scene_file(arguments.scene);
  CheckReport const report = run_check(arguments, file, backend);
  std::cout << describe(report.faults, file.scene, arguments.places);
  if (report.open_share > 0) {
    std::cout << text(100 * report.open_share, "% of the straight paths from ", describe(report.light),
                      " meet no surface",
                      report.open_share >= closed_below ? ", so the scene is taken to be open\n" : "\n");
  }
  std::size_t const count = report.faults.size();
  if (count > 0)
    throw std::runtime_error(text(arguments.scene, ": ", count, count == 1 ? " fault" : " faults", " found"));
  std::cout << "no fault found on " << report.rays << " rays\n";
}

}  // namespace

void add_check(CLI::App& app) {
  auto const given = std::make_shared<Arguments>();
  CLI::App& command = add_command(app, "check", "Look for overlaps, flipped faces and leaks in a scene",
                                  [given](Backend backend) { check(*given, backend); });
  command.add_option("scene", given->scene, "The scene, a TOML file")->required();
  command
      .add_option("--rays", given->rays,
                  "More find smaller faults (default: 200 for each copy, at least 1e6)")
      ->transform(count_from(1));
  command.add_option("--places", given->places, "Places to list for each fault")
      ->transform(count_from(1))
      ->capture_default_str();
}

}  // namespace kodet::cli
