#include <kodet/io/seeding/cuts_file.hpp>
#include <kodet/io/seeding/event_file.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "seeding_engine.hpp"
#include "tree.hpp"

namespace kodet::python {
namespace {

using seeding::Seed;
using seeding::SpacePoint;
using seeding::TrackParameters;

Dict describe(seeding::DubletCounts const& counts) {
  Dict result;
  result["bottoms"] = counts.bottoms;
  result["tops"] = counts.tops;
  result["candidates"] = counts.candidates;
  result["most_bottoms"] = counts.most_bottoms;
  result["most_tops"] = counts.most_tops;
  result["most_candidates"] = counts.most_candidates;
  return result;
}

Dict describe(seeding::Statistics const& statistics) {
  Dict counts = describe(statistics.counts), result;
  counts["points"] = statistics.points_in_grid;
  counts["middles"] = statistics.middles;
  result["counts"] = counts;
  return result;
}

nb::dict dublet_columns(Buffer dublets) {
  return columns_of<Dublet>(std::move(dublets))
      .add("middle", &Dublet::middle)
      .add("partner", &Dublet::partner)
      .dict();
}

/// The points of a call.
struct GivenPoints {
  explicit GivenPoints(Options const& given) : points(arrays.take<SpacePoint const, float>(given["points"])) {
    if (given.has("event_starts"))
      event_starts = arrays.on_host<std::uint32_t, std::int32_t>(given["event_starts"]);
  }

  Arguments arrays;
  SeedingEngine::Points points;
  SeedingEngine::Starts event_starts;
};

class Seeder {
 public:
  explicit Seeder(Dict const& arguments) : backend_(Options(arguments).backend()) {
    toml::table const tree = to_toml(Options(arguments)["cuts"]);
    seeding::Cuts const cuts = read_tree([&] { return seeding::read_cuts(TomlValue(tree)); });
    engine_ = call([&] { return own(SeedingEngine::create(backend_, cuts)); });
  }

  std::string backend() const { return to_string(backend_); }

  Dict find(Dict const& arguments) const {
    GivenPoints const given{Options(arguments)};
    Backend const where = result_memory(Options(arguments));
    SeedBuffers found{Buffer(where), Buffer(where)};
    Dict result = describe(call([&] { return engine_->find(given.points, given.event_starts, found); }));
    nb::dict const seeds = columns_of<Seed>(std::move(found.seeds))
                               .add("bottom", &Seed::bottom)
                               .add("middle", &Seed::middle)
                               .add("top", &Seed::top)
                               .add("quality", &Seed::quality)
                               .add("z_vertex", &Seed::z_vertex)
                               .dict();
    result["seeds"] = columns_of<TrackParameters>(std::move(found.parameters), seeds)
                          .add("pt", &TrackParameters::pt)
                          .add("charge", &TrackParameters::charge)
                          .add("eta", &TrackParameters::eta)
                          .add("phi", &TrackParameters::phi)
                          .add("d0", &TrackParameters::d0)
                          .add("z0", &TrackParameters::z0)
                          .dict();
    result["event_starts"] = to_numpy<std::int64_t>({found.event_starts.begin(), found.event_starts.end()});
    return result;
  }

  Dict count(Dict const& arguments) const {
    GivenPoints const given{Options(arguments)};
    return describe(call([&] { return engine_->dublets(given.points, given.event_starts, nullptr); }));
  }

  Dict dublets(Dict const& arguments) const {
    GivenPoints const given{Options(arguments)};
    Backend const where = result_memory(Options(arguments));
    DubletBuffers found{Buffer(where), Buffer(where), Buffer(where)};
    Dict result = describe(call([&] { return engine_->dublets(given.points, given.event_starts, &found); }));
    result["middles"] = columns_of<MiddlePoint>(std::move(found.middles))
                            .add("middle", &MiddlePoint::middle)
                            .add("bottoms", &MiddlePoint::bottoms)
                            .add("tops", &MiddlePoint::tops)
                            .dict();
    result["bottoms"] = dublet_columns(std::move(found.bottoms));
    result["tops"] = dublet_columns(std::move(found.tops));
    return result;
  }

 private:
  Backend backend_;
  Owned<SeedingEngine> engine_;
};

Dict reduce_counts(Dict const& arguments) {
  Options const given(arguments);
  Arguments arrays;
  auto const bottoms = arrays.take<std::uint32_t const, std::int32_t>(given["bottoms"]);
  auto const tops = arrays.take<std::uint32_t const, std::int32_t>(given["tops"]);
  Backend const backend = given.has("backend") ? given.backend() : bottoms.where;
  return describe(call([&] { return count_dublets(backend, bottoms, tops); }));
}

Dict describe_event(seeding::Event event) {
  std::vector<float> values;
  values.reserve(5 * event.points.size());
  for (SpacePoint const& point : event.points)
    values.insert(values.end(), {point.x, point.y, point.z, point.var_r, point.var_z});
  Dict result;
  result["points"] = to_numpy(std::move(values), {event.points.size(), 5});
  result["particle_ids"] = event.particle_ids.empty() ? nb::none() : to_numpy(std::move(event.particle_ids));
  return result;
}

Dict read_points(Dict const& arguments) {
  Options const given(arguments);
  auto const path = given.get<Path>("path");
  std::optional<Path> truth;
  given.read("truth", truth);
  seeding::EventFile file;
  on_new_thread([&] {
    file = seeding::read_points(path);
    if (!truth) return;
    if (file.hit_ids.size() != file.event.points.size())
      throw InputError(path.string(), ": has no column 'hit_id', which a truth file needs");
    file.event.particle_ids = seeding::read_truth(*truth, file.hit_ids);
  });
  Dict result = describe_event(std::move(file.event));
  result["rows"] = to_numpy<std::int64_t>({file.rows.begin(), file.rows.end()});
  return result;
}

Dict generate_event(Dict const& arguments) {
  Options const given(arguments);
  seeding::GeneratorOptions options;
  given.read("tracks", options.tracks);
  given.read("seed", options.seed);
  given.read("field", options.field);
  given.read("noise_per_track", options.noise_per_track);
  seeding::Event event;
  on_new_thread([&] { event = seeding::generate_event(options); });
  return describe_event(std::move(event));
}

Dict measure_performance(Dict const& arguments) {
  Options const given(arguments);
  Arguments arrays;
  auto const triplets = arrays.on_host<std::array<std::uint32_t, 3>, std::int32_t>(given["triplets"]);
  auto const ids = arrays.on_host<std::uint64_t>(given["particle_ids"]);
  seeding::Performance performance;
  on_new_thread([&] {
    std::vector<Seed> seeds;
    seeds.reserve(triplets.size());
    for (auto const& [bottom, middle, top] : triplets) seeds.push_back({bottom, middle, top});
    performance = seeding::measure_performance(seeds, ids);
  });
  Dict result;
  result["seeds"] = performance.seeds;
  result["fakes"] = performance.fakes;
  result["particles"] = performance.particles;
  result["found"] = performance.found;
  return result;
}

}  // namespace

void bind_seeding(nb::module_& module) {
  nb::class_<Seeder>(module, "Seeder")
      .def(nb::init<Dict const&>())
      .def("backend", &Seeder::backend)
      .def("find", &Seeder::find)
      .def("count", &Seeder::count)
      .def("dublets", &Seeder::dublets);
  module.def("check_cuts", [](Dict const& given) { seeding::read_cuts(Options(given).get<Path>("path")); });
  module.def("count_dublets", reduce_counts);
  module.def("read_points", read_points);
  module.def("generate_event", generate_event);
  module.def("measure_performance", measure_performance);
}

}  // namespace kodet::python
