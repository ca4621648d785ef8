// The C++ side of python_width.py. For each line "FEATURE SIZE BACKEND RESIDENT" it does the same work as the
// module, and prints its median seconds. Resident work starts and ends in the back end's memory.

#include <chrono>
#include <iostream>
#include <map>
#include <random>

#include <kodet/daq/simulator.hpp>
#include <kodet/io/seeding/cuts_file.hpp>
#include <kodet/io/viewer/event_display.hpp>
#include <kodet/pdf/source_fit.hpp>
#include <kodet/seeding/generator.hpp>
#include <kodet/seeding/host_seeder.hpp>
#include <kodet/seeding/parameters.hpp>
#include <kodet/seeding/seeder.hpp>
#include <kodet/tomo/chunks.hpp>
#include <kodet/tomo/host.hpp>
#include <kodet/tomo/project.hpp>
#include <kodet/tomo/reconstruct.hpp>

namespace kodet::bench {
namespace {

struct Case {
  Path examples;
  double least_seconds = 0;
  bool cpu_time = false;
  std::string feature{};
  std::size_t size = 0;
  Backend backend = Backend::openmp;
  bool resident = false;

  double now() const {
    if (cpu_time) return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  }

  double median(std::function<void()> const& work) const {
    std::vector<double> times;
    double total = 0;
    while (times.size() < 2 || total < least_seconds) {
      double const start = now();
      work();
      Kokkos::fence();
      times.push_back(now() - start);
      if (times.size() > 1) total += times.back();
    }
    std::sort(times.begin() + 1, times.end());
    return times[times.size() / 2];
  }
};

template <class View>
auto span_of(View const& view) {
  return std::span<typename View::const_value_type>(view.data(), view.size());
}

template <class Exec>
double time_simulation(Exec const& exec, Case const& task, SceneFile const& file) {
  Simulator simulator(task.backend, file.scene, file.daq);
  auto const time = [&](Light const& light) {
    return task.median([&] {
      if (task.resident) simulator.run_resident(light, {}, [](ResidentResults const&) {});
      if (!task.resident) simulator.run(light);
    });
  };
  Flash const& flash = std::get<Flash>(file.source.value());  // NOLINT(bugprone-unchecked-optional-access)
  if (task.feature == "flash") return time(FlashEvents{flash, task.size});
  if (task.feature == "events") return time(FlashEvents{flash, 100, task.size});
  if (task.feature == "steps") {
    std::vector<ParticleStep> const steps(task.size, {flash.position, {0, 0, 1}, 0, 1, 1});
    return time(ParticleSteps{steps});
  }
  std::minstd_rand engine;
  std::normal_distribution<float> normal;
  std::vector<Vec3f> positions(task.size, Vec3f(flash.position)), directions(task.size);
  for (Vec3f& direction : directions) direction = {normal(engine), normal(engine), normal(engine)};
  std::vector<float> const wavelengths(task.size, 420);
  if (!task.resident) return time(PhotonArrays{positions, {}, directions, wavelengths});
  auto const starts = upload(exec, "positions", positions), aims = upload(exec, "directions", directions);
  auto const colours = upload(exec, "wavelengths", wavelengths);
  return time(ResidentPhotons{{span_of(starts), {}, span_of(aims), span_of(colours)}});
}

double time_analysis(Case const& task, SceneFile const& file) {
  Flash const& flash = std::get<Flash>(file.source.value());  // NOLINT(bugprone-unchecked-optional-access)
  std::uint64_t const photons = task.feature == "fit" ? task.size : 1000;
  Observation const observed =
      Simulator(task.backend, file.scene, file.daq).run(FlashEvents{flash, photons}).readouts;
  if (task.feature == "fit") {
    SourceFitOptions options;
    options.effort = 0.05;
    SourceFitter fitter(task.backend, file.scene, file.daq, flash, photons, options);
    return task.median([&] { fitter.fit(observed); });
  }
  if (task.feature == "render") {
    EventDisplay display(task.backend, file);
    ViewSettings settings;
    settings.frame.width = static_cast<int>(task.size);
    settings.frame.height = settings.frame.width * 9 / 16;
    display.set_event(observed);
    return task.median([&] { display.picture(settings); });
  }
  auto const analyzer = Analyzer::create(task.backend, file.scene, file.daq);
  Light const light = FlashEvents{flash, photons, task.size};
  Window const window{{0, 100}};
  auto const side = static_cast<std::uint32_t>(task.size);
  std::map<std::string, std::function<void()>> const works{
      {"histograms", [&] { analyzer->histograms(light, {window}, {}); }},
      {"densities", [&] { analyzer->neighbours(light, observed, {window}, {}).densities(); }},
      {"likelihood",
       [&] {
         analyzer->simulate_hypothesis(light, {.weighted = true});
         analyzer->likelihood(observed, {{}}, true);
       }},
      {"map", [&] {
         analyzer->map({flash, {{-2000, -2000, -2000}, {2000, 2000, 2000}}, {side, side, side}, photons, 100},
                       0);
       }}};
  return task.median(works.at(task.feature));
}

template <class Exec>
double time_seeding(Exec const& exec, Case const& task) {
  seeding::Cuts const cuts = seeding::read_cuts(task.examples / "seeding/cuts.toml");
  auto const host_points = seeding::generate_event({.tracks = static_cast<int>(task.size)}).points;
  auto const points = upload(exec, "points", host_points);
  if (task.feature == "dublets") {
    seeding::Grid<Exec> grid(exec, cuts);
    seeding::Dublets<Exec> dublets;
    return task.median([&] {
      grid.build(exec, points);
      dublets.find(exec, grid, {0, grid.middle_count()});
      seeding::count_dublets(exec, dublets.counts(seeding::bottom_side), dublets.counts(seeding::top_side));
    });
  }
  if (!task.resident) {
    seeding::HostSeeder seeder(task.backend, cuts);
    return task.median([&] { seeder.find(host_points); });
  }
  seeding::Seeder<Exec> seeder(exec, cuts);
  Array<seeding::TrackParameters, Exec> helices;
  return task.median([&] {
    auto const seeds = seeder.find(exec, points).seeds;
    seeding::estimate_parameters(exec, points, seeds, cuts.bFieldInZ,
                                 reserve<seeding::TrackParameters>(exec, helices, "helices", seeds.size()));
  });
}

template <class Exec>
double time_tomography(Exec const& exec, Case const& task) {
  int const side = static_cast<int>(task.size), slices = side < 500 ? 1 : is_gpu<Exec> ? 32 : 8;
  tomo::Geometry geometry{.columns = side, .center = side / 2.0};
  for (int i = 0; i < side; ++i) geometry.angles.push_back(pi * i / side);
  Stack<float, Exec> const input("input", slices, side, side), output("output", slices, side, side);
  Kokkos::deep_copy(input, 0.5F);
  if (task.feature == "prepare") {
    Array<std::uint16_t, Exec> const counts("counts", input.size());
    Kokkos::deep_copy(counts, 1000);
    std::vector<std::uint16_t> const on_host(counts.size(), 1000);
    auto const frames = task.resident ? span_of(counts) : std::span(on_host);
    return task.median([&] {
      auto const processor =
          tomo::ChunkProcessor::create(task.backend, {side, side, 0, {{1}}}, {.ring_width = 5});
      processor->prepare({slices, 0, slices, frames, frames.first(slices * side), {}, task.resident});
      if (!task.resident) processor->sinograms();
    });
  }
  tomo::Algorithm const algorithm{
      tomo::method_named(task.feature == "project" ? "exact" : task.feature), {}, 2};
  if (is_gpu<Exec> && !task.resident) {
    std::vector<float> const on_host(input.size(), 0.5F);
    auto const host = tomo::HostReconstructor::create(task.backend, geometry, algorithm);
    auto const operation =
        task.feature == "project" ? tomo::Operation::project : tomo::Operation::reconstruct;
    return task.median([&] { host->apply(operation, on_host); });
  }
  if (task.feature == "project") {
    tomo::Projector<Exec> projector(exec, geometry);
    return task.median([&] { projector.apply(exec, input, output); });
  }
  tomo::Reconstructor<Exec> reconstructor(exec, geometry, algorithm);
  return task.median([&] { reconstructor.apply(exec, input, output); });
}

double time_case(Case const& task) {
  auto const among = [&](std::string const& features) {
    return text(' ', features, ' ').find(text(' ', task.feature, ' ')) != std::string::npos;
  };
  Path const path = task.examples / "detector/sphere.toml";
  return with_backend(task.backend, [&](auto const& exec) {
    if (among("seeds dublets")) return time_seeding(exec, task);
    if (among("prepare project exact fast sirt cgls")) return time_tomography(exec, task);
    if (among("flash events photons steps")) return time_simulation(exec, task, read_scene_file(path));
    if (!among("scene")) return time_analysis(task, read_scene_file(path));
    return task.median([&] {
      SceneFile const file = read_scene_file(path);
      Simulator const simulator(task.backend, file.scene, file.daq);
    });
  });
}

}  // namespace
}  // namespace kodet::bench

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  if (argc != 4) return 2;
  kodet::bench::Case task{argv[1], std::stod(argv[2]), std::string(argv[3]) == "cpu"};
  std::cout << "ready" << std::endl;
  for (std::string backend; std::cin >> task.feature >> task.size >> backend >> task.resident;) {
    task.backend = kodet::backend_named(backend);
    std::cout << time_case(task) << std::endl;
  }
}
