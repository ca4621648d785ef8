#include "light.hpp"

#include <kodet/io/optics/source_reader.hpp>

#include "tree.hpp"

namespace kodet::python {
namespace {

/// Sets a member of each record from a column, if that is given.
template <class Scalar, class Record, class T>
void spread(Options const& columns, char const* name, std::vector<Record>& records, T Record::* member) {
  if (!columns.has(name)) return;
  Arguments arrays;
  auto const values = arrays.on_host<T, Scalar>(columns[name]);
  if (values.size() != records.size())
    throw InputError(name, " has ", values.size(), " rows, not ", records.size());
  for (std::size_t i = 0; i < values.size(); ++i) records[i].*member = values[i];
}

}  // namespace

GivenLight::GivenLight(Options const& options, Backend backend) {
  if (options.has("photon_arrays")) {
    take_photons(Options(nb::cast<nb::dict>(options["photon_arrays"])), backend);
  } else if (options.has("steps")) {
    take_steps(Options(nb::cast<nb::dict>(options["steps"])));
  } else {
    Source const source = source_from(options["source"]);
    std::uint64_t photons = 0;
    options.read("photons", photons);
    options.read("events", events_);
    if (photons == 0 && (options.has("photons") || std::holds_alternative<Flash>(source)))
      throw InputError("give the number of photons in each event, 1 or more");
    if (events_ < 1 || events_ > event_limit)
      throw InputError("events is ", events_, "; it must be from 1 to ", event_limit);
    light_ = events_from(source, photons, events_);
  }
}

void GivenLight::take_photons(Options const& given, Backend backend) {
  PhotonArrays photons;
  std::optional<Backend> where;
  auto const take = [&]<class Scalar, class T>(Scalar, char const* name, std::span<T const>& column) {
    if (!given.has(name)) return;
    Placed<T const> const array = arrays_.take<T const, Scalar>(given[name]);
    if (where.value_or(array.where) != array.where)
      throw InputError("the photons' arrays are on two devices");
    where = array.where;
    column = array.values;
  };
  take(float{}, "position", photons.position);
  take(double{}, "precise_position", photons.precise_position);
  take(float{}, "direction", photons.direction);
  take(float{}, "wavelength", photons.wavelength);
  take(float{}, "polarization", photons.polarization);
  take(float{}, "time", photons.time);
  take(float{}, "weight", photons.weight);
  take(std::int32_t{}, "event", photons.event);
  events_ = given.get<std::uint64_t>("last_event") + 1;
  if (where == host) {
    light_ = photons;
  } else if (where == backend) {
    light_ = ResidentPhotons{photons, events_ - given.get<std::uint64_t>("first_event")};
  } else {
    throw InputError("the photons are on the GPU, but the back end is ", to_string(backend));
  }
}

void GivenLight::take_steps(Options const& given) {
  auto const starts = arrays_.on_host<Vec3d, double>(given["start"]);
  auto const ends = arrays_.on_host<Vec3d, double>(given["end"]);
  if (starts.empty() || starts.size() != ends.size()) throw InputError("each step needs a start and an end");
  steps_.resize(starts.size());
  for (std::size_t i = 0; i < starts.size(); ++i) steps_[i] = {starts[i], Vec3f(ends[i] - starts[i])};
  spread<float>(given, "time", steps_, &ParticleStep::time);
  spread<float>(given, "beta", steps_, &ParticleStep::beta);
  spread<float>(given, "charge", steps_, &ParticleStep::charge);
  spread<float>(given, "energy", steps_, &ParticleStep::energy);
  spread<std::int32_t>(given, "event", steps_, &ParticleStep::event);
  std::array<float, 2> range{};
  given.read("cherenkov_range", range);
  light_ = ParticleSteps{steps_, {range[0], range[1]}};
  events_ = std::uint64_t{1} + steps_.back().event;
}

Source source_from(nb::handle table) {
  toml::table const tree = to_toml(table);
  return read_tree([&] { return read_source(TomlValue(tree, "source")); });
}

RunOptions run_options(Options const& options) {
  RunOptions run;
  options.read("seed", run.transport.seed);
  options.read("max_steps", run.transport.max_steps);
  options.read("weighted", run.transport.weighted);
  if (options.has("first_scatter")) {
    run.transport.first_scatter = static_cast<FirstScatter>(
        choice("first_scatter", options.get<std::string>("first_scatter"), first_scatter_names));
  }
  options.read("daq_copies", run.daq_copies);
  if (run.daq_copies > max_daq_copies)
    throw InputError("daq_copies is ", run.daq_copies, "; the limit is ", max_daq_copies);
  options.read("batch_size", run.batch_size);
  return run;
}

std::vector<Readout> readouts_from(nb::handle columns) {
  Options const given(nb::cast<nb::dict>(columns));
  std::vector<Readout> readouts(nb::len(given["channel"]), {0, 0, 0, 0, 0, 1, 1});
  spread<std::int32_t>(given, "channel", readouts, &Readout::channel);
  spread<float>(given, "time", readouts, &Readout::time);
  spread<float>(given, "charge", readouts, &Readout::charge);
  return readouts;
}

nb::dict readout_columns(Buffer readouts) {
  return columns_of<Readout>(std::move(readouts))
      .add("event", &Readout::event)
      .add("channel", &Readout::channel)
      .add("copy", &Readout::copy)
      .add("time", &Readout::time)
      .add("charge", &Readout::charge)
      .add("count", &Readout::count)
      .add("flags", &Readout::flags)
      .dict();
}

}  // namespace kodet::python
