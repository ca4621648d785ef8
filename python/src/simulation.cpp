#include <nanobind/stl/vector.h>

#include <kodet/core/stop.hpp>
#include <kodet/io/optics/event_file.hpp>
#include <kodet/io/optics/readout_file.hpp>
#include <kodet/io/optics/scene_file.hpp>

#include "bindings.hpp"
#include "call.hpp"
#include "light.hpp"

namespace kodet::python {
namespace {

nb::dict hit_columns(Buffer hits) {
  return columns_of<Hit>(std::move(hits))
      .add("event", &Hit::event)
      .add("channel", &Hit::channel)
      .add("time", &Hit::time)
      .add("wavelength", &Hit::wavelength)
      .add("weight", &Hit::weight)
      .add("flags", &Hit::flags)
      .add("photon", &Hit::photon)
      .dict();
}

nb::dict photon_columns(Buffer photons) {
  return columns_of<Photon>(std::move(photons))
      .add("event", &Photon::event)
      .add("position", &Photon::position)
      .add("direction", &Photon::direction)
      .add("polarization", &Photon::polarization)
      .add("circular", &Photon::circular)
      .add("time", &Photon::time)
      .add("wavelength", &Photon::wavelength)
      .add("weight", &Photon::weight)
      .add("flags", &Photon::flags)
      .add("steps", &Photon::steps)
      .add("channel", &Photon::channel)
      .dict();
}

SimulationOptions simulation_options(Options const& given) {
  SimulationOptions options{run_options(given)};
  given.read("keep_hits", options.keep_hits);
  given.read("tracks", options.tracks);
  FlagFilter const filter{given.get<std::uint16_t>("with_flags"), given.get<std::uint16_t>("without_flags")};
  if (given.get<bool>("keep_photons") || filter.all != 0 || filter.none != 0) options.keep_photons = filter;
  return options;
}

/// All parts of a run, end to end.
struct Gathered {
  explicit Gathered(Backend where)
      : hits(where), readouts(where), photons(where), track_points(where), track_numbers(where) {}

  void append(Backend from, ResidentResults const& part) {
    hits.append(from, part.hits);
    readouts.append(from, part.readouts);
    photons.append(from, part.photons);
    track_points.append(from, part.track_points);
    std::vector<std::int64_t> numbers;
    for (std::uint64_t const size : part.track_sizes) numbers.insert(numbers.end(), size, tracks++);
    track_numbers.append<std::int64_t>(host, numbers);
  }

  Buffer hits, readouts, photons, track_points, track_numbers;
  std::int64_t tracks = 0;
};

class Simulation {
 public:
  Simulation(SceneFile const& file, Dict const& options)
      : backend_(Options(options).backend()),
        files_(file.files),
        channels_(file.scene.channels()),
        simulator_(make_owned<Simulator>(backend_, file.scene, file.daq)) {}

  std::string backend() const { return to_string(backend_); }

  Dict run(Dict const& arguments) const {
    Options const given(arguments);
    GivenLight const light(given, backend_);
    SimulationOptions const options = simulation_options(given);
    Gathered all(result_memory(given));
    FateCounts fates;
    if (given.has("output")) {
      auto const output = given.get<Path>("output");
      fates = call([&] { return write(light, options, output); });
    } else {
      fates = call([&] {
        return simulator_->run_resident(light.light(), options,
                                        [&](ResidentResults const& part) { all.append(backend_, part); });
      });
    }

    Dict result, counts;
    for (std::size_t i = 0; i < fate_names.size(); ++i) counts[fate_names[i]] = fates.counts[i];
    result["fates"] = counts;
    result["events"] = light.events();
    result["hits"] = hit_columns(std::move(all.hits));
    result["channels"] = readout_columns(std::move(all.readouts));
    if (options.keep_photons) result["photons"] = photon_columns(std::move(all.photons));
    if (options.tracks > 0) {
      result["tracks"] =
          columns_of<std::int64_t>(std::move(all.track_numbers), photon_columns(std::move(all.track_points)))
              .add("track", 0, nb::dtype<std::int64_t>())
              .dict();
    }
    return result;
  }

 private:
  FateCounts write(GivenLight const& light, SimulationOptions const& options, Path const& output) const {
    EventWriter writer(output, files_, {backend_, light.events(), channels_}, options);
    FateCounts const fates =
        simulator_->run(light.light(), options, [&](Results const& part) { writer.append(part); });
    writer.commit();
    return fates;
  }

  Backend backend_;
  std::vector<Path> files_;
  std::uint32_t channels_;
  Owned<Simulator> simulator_;
};

Dict read_events(SceneFile const& scene, Dict const& given) {
  auto const path = Options(given).get<Path>("path");
  Buffer readouts(host);
  auto const [events, has_charge] = call([&] {
    ReadoutFile const file(path, scene.scene.channels());
    if (file.events() > event_limit)
      throw InputError(path.string(), ": has more than ", event_limit, " events");
    for (std::uint32_t event = 0; event < file.events(); ++event) {
      StopCheck::poll();
      readouts.append<Readout>(host, file.read(event));
    }
    return std::pair(file.events(), file.has_charge());
  });
  nb::dict const columns = readout_columns(std::move(readouts));
  if (!has_charge) nb::del(columns["charge"]);
  Dict result;
  result["events"] = events;
  result["channels"] = columns;
  return result;
}

}  // namespace

void bind_simulation(nb::module_& module) {
  nb::class_<Simulation>(module, "Simulator")
      .def(nb::init<SceneFile const&, Dict const&>())
      .def("backend", &Simulation::backend)
      .def("run", &Simulation::run);
  module.def("read_events", read_events);
  module.def("flag_names", [] { return std::vector<std::string>(flag_names.begin(), flag_names.end()); });
}

}  // namespace kodet::python
