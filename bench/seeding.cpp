#include <future>
#include <random>

#include <kodet/backends/allocation_watch.hpp>
#include <kodet/backends/streams.hpp>
#include <kodet/io/seeding/cuts_file.hpp>
#include <kodet/io/seeding/event_file.hpp>
#include <kodet/seeding/host_seeder.hpp>
#include <kodet/seeding/seeder.hpp>

#include "floors.hpp"

namespace kodet::bench {
namespace {

using seeding::Cuts;
using seeding::Seed;
using seeding::Seeder;
using seeding::SpacePoint;
using Points = std::vector<SpacePoint>;

Cuts reference_cuts(std::string const& name) {
  return seeding::read_cuts(reference_file("seeding/" + name + ".toml", "seeding/cuts.toml"));
}

Points reference_points(std::string const& file = "large.csv.gz") {
  return seeding::read_points(reference_file("seeding/" + sized(file, "small.csv"), "seeding/points.csv"))
      .event.points;
}

Points generated_points(int points, std::uint64_t seed = 0) {
  constexpr int points_per_track = 5;
  seeding::GeneratorOptions options;
  options.seed = seed;
  options.tracks = sized(points, 100) / points_per_track;
  return seeding::generate_event(options).points;
}

/// Cuts for the generator's detector, unlike those of the peers' benchmarks.
Cuts other_cuts(std::string const& name) {
  Cuts cuts;
  if (name == "default") return cuts;
  cuts.rMax = 200;
  cuts.impactMax = 2;
  if (name == "soft") {
    cuts.minPt = 100;
    cuts.maxSeedsPerSpM = cuts.maxSeedsPerSpMConf = 50;
    cuts.compatSeedLimit = 8;
  } else if (name == "stiff") {
    cuts.minPt = 2000;
    cuts.phiBinDeflectionCoverage = cuts.numPhiNeighbors = 4;
    cuts.interactionPointCut = true;
  } else if (name == "confirmed") {
    cuts.seedConfirmation = true;
    cuts.rMinMiddle = 0;
    cuts.rMaxMiddle = 200;
  }
  return cuts;
}

/// One event as dense as `copies` of the given one, each turned about the beam by another angle.
Points overlaid(Points const& points, int copies) {
  Points dense;
  for (int copy = 0; copy < copies; ++copy) {
    float const cosine = std::cos(2.4F * copy), sine = std::sin(2.4F * copy);
    for (SpacePoint const& p : points)
      dense.push_back({p.x * cosine - p.y * sine, p.x * sine + p.y * cosine, p.z, p.var_r, p.var_z});
  }
  return dense;
}

/// The time that `work` spends in the kernels that search for dublets, triplets and confirmed seeds.
template <class Work>
double search_seconds(Work const& work) {
  namespace tools = Kokkos::Tools::Experimental;
  static double seconds, start;
  seconds = 0;
  auto const earlier = tools::get_callbacks();
  tools::set_begin_parallel_for_callback([](char const* label, std::uint32_t, std::uint64_t* is_search) {
    std::string_view const name = label;
    *is_search = name.ends_with("::find_dublets") || name.ends_with("::find_triplets") ||
                 name.ends_with("::choose_seeds");
    Kokkos::fence();
    start = now();
  });
  tools::set_end_parallel_for_callback([](std::uint64_t is_search) {
    Kokkos::fence();
    if (is_search != 0) seconds += now() - start;
  });
  work();
  tools::set_callbacks(earlier);
  return seconds;
}

/// The floor is the searches' own time, and a pass over the points for each of the other four stages.
template <class Exec>
void time_events(benchmark::State& state, Exec const& exec, Cuts const& cuts, Points const& host_points,
                 std::vector<std::uint32_t> const& starts = {}) {
  auto const points = upload(exec, "points", host_points);
  std::optional<AllocationWatch> watch(std::in_place);
  Seeder<Exec> seeder(exec, cuts);
  auto const result = seeder.find(exec, points, starts);
  state.counters["peak_MB"] = static_cast<double>(watch->peak_bytes()) / 1e6;
  state.counters["points"] = static_cast<double>(points.size());
  state.counters["dublets"] = static_cast<double>(result.statistics.counts.dublets());
  state.counters["seeds"] = static_cast<double>(result.seeds.size());
  watch.reset();
  auto const work = [&] { seeder.find(exec, points, starts); };
  double const floor = search_seconds(work) + 4 * pass_seconds(exec, 2.0 * bytes_in(points));
  measure_against(floor, state, exec, starts.empty() ? 1 : starts.size() - 1, work);
}

template <class Exec>
void time_tiny_events(benchmark::State& state, Exec const& exec) {
  Points points;
  std::vector<std::uint32_t> starts = {0};
  for (int event = 0; event < sized(2000, 3); ++event) {
    for (SpacePoint const& point : generated_points(100, event)) points.push_back(point);
    starts.push_back(points.size());
  }
  time_events(state, exec, Cuts{}, points, starts);
}

/// Takes batches of events from pinned host memory to seeds in pinned host memory.
template <class Exec>
class Stream {
 public:
  Stream(Exec const& exec, Cuts const& cuts, Points const& event, std::size_t events)
      : exec_(another_stream(exec)),
        seeder_(exec_, cuts),
        host_points_("host points", events * event.size()),
        points_(allocate<SpacePoint>(exec_, "points", host_points_.size())),
        host_starts_("host starts", events + 1) {
    for (std::size_t i = 0; i < host_points_.size(); ++i) host_points_[i] = event[i % event.size()];
    for (std::size_t e = 0; e <= events; ++e) starts_.push_back(e * event.size());
    run(1);
  }

  void run(int batches) {
    for (int batch = 0; batch < batches; ++batch) {
      Kokkos::deep_copy(exec_, points_, host_points_);
      auto const result = seeder_.find(exec_, points_, starts_);
      if (host_seeds_.size() < result.seeds.size())
        host_seeds_ = Pinned<Seed>("host seeds", result.seeds.size());
      Kokkos::deep_copy(exec_, slice(host_seeds_, 0, result.seeds.size()), result.seeds);
      Kokkos::deep_copy(exec_, host_starts_, result.event_starts);
      exec_.fence();
    }
  }

 private:
  template <class T>
  using Pinned = Kokkos::View<T*, PinnedSpace<Exec>>;

  Exec exec_;
  Seeder<Exec> seeder_;
  std::vector<std::uint32_t> starts_;
  Pinned<SpacePoint> host_points_;
  Array<SpacePoint, Exec> points_;
  Pinned<Seed> host_seeds_;
  Pinned<std::size_t> host_starts_;
};

template <class Exec>
void time_stream(benchmark::State& state, Exec const& exec, Cuts const& cuts, Points const& event) {
  int const count = is_gpu<Exec> ? 3 : 1, events = 4, batches = is_gpu<Exec> ? 8 : 1;
  std::vector<Stream<Exec>> streams;
  streams.reserve(count);
  for (int i = 0; i < count; ++i) streams.emplace_back(exec, cuts, event, events);
  for ([[maybe_unused]] auto const iteration : state) {
    std::vector<std::future<void>> others;
    for (int i = 1; i < count; ++i)
      others.push_back(std::async(std::launch::async, [&, i] { streams[i].run(batches); }));
    streams[0].run(batches);
    for (auto& other : others) other.get();
  }
  state.SetItemsProcessed(state.iterations() * count * events * batches);
}

template <class Exec>
void time_counting(benchmark::State& state, Exec const& exec, std::size_t entries) {
  std::mt19937 random(entries);
  auto const random_counts = [&] {
    std::vector<std::uint32_t> counts(entries);
    for (std::uint32_t& count : counts) count = random() % 600;
    return upload(exec, "counts", counts);
  };
  auto const bottoms = random_counts(), tops = random_counts();
  seeding::count_dublets(exec, bottoms, tops);
  for ([[maybe_unused]] auto const iteration : state)
    benchmark::DoNotOptimize(seeding::count_dublets(exec, bottoms, tops));
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(entries));
}

/// From an ordinary host array to seeds and their parameters in vectors.
void time_host_call(benchmark::State& state, Backend backend) {
  Points const points = reference_points();
  seeding::HostSeeder seeder(backend, reference_cuts("traccc"));
  seeding::FoundSeeds found;
  seeder.find_into(found, points);
  for ([[maybe_unused]] auto const iteration : state) seeder.find_into(found, points);
  state.SetItemsProcessed(state.iterations());
}

void add_event(Backend backend, std::string const& name, std::string const& cuts,
               std::function<Points()> const& points) {
  add_on(backend, "seeding/" + name,
         [=](auto& state, auto const& exec) { time_events(state, exec, reference_cuts(cuts), points()); });
}

void add_cases(Backend backend) {
  add_on(backend, "seeding/count_dublets/1k",
         [](auto& state, auto const& exec) { time_counting(state, exec, 1000); });
  add_on(backend, "seeding/count_dublets/10M",
         [](auto& state, auto const& exec) { time_counting(state, exec, sized(10'000'000, 1000)); });
  for (std::string const cuts : {"traccc", "generic", "itk"}) {
    add_event(backend, cuts, cuts, [] { return reference_points(); });
    add_event(backend, "small/" + cuts, cuts, [] { return reference_points("small.csv"); });
    add_event(backend, "medium/" + cuts, cuts, [] { return reference_points("medium.csv"); });
    // The CPU would take minutes.
    if (backend == Backend::openmp && cuts == "generic") continue;
    add_event(backend, "tenfold/" + cuts, cuts, [] { return overlaid(reference_points(), sized(10, 2)); });
  }
  add_on(backend, "seeding/traccc_stream", [](auto& state, auto const& exec) {
    time_stream(state, exec, reference_cuts("traccc"), reference_points());
  });
  add(backend, "seeding/traccc_from_host", [=](benchmark::State& state) { time_host_call(state, backend); });
  for (std::string const cuts : {"default", "soft", "stiff", "confirmed"}) {
    // Looser cuts have billions of triplets among 600,000 points.
    for (int const points : {100, 10'000, cuts == "stiff" ? 600'000 : cuts == "soft" ? 30'000 : 100'000}) {
      add_on(backend, text("seeding/", cuts, '/', points), [=](auto& state, auto const& exec) {
        time_events(state, exec, other_cuts(cuts), generated_points(points));
      });
    }
  }
  add_on(backend, "seeding/default/2000x100",
         [](auto& state, auto const& exec) { time_tiny_events(state, exec); });
}

Suite const suite(add_cases);

}  // namespace
}  // namespace kodet::bench
