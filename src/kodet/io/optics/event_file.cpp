#include <kodet/io/column_writer.hpp>
#include <kodet/io/optics/event_file.hpp>
#include <kodet/io/optics/readout_file.hpp>

namespace kodet {
namespace {

using hdf5::ColumnWriter;
using hdf5::write_attribute;

ColumnWriter<Hit> hit_columns(hid_t file) {
  ColumnWriter<Hit> columns(file, "hits");
  columns.add("event", &Hit::event);
  columns.add("channel", &Hit::channel);
  columns.add("time", &Hit::time, "ns");
  columns.add("wavelength", &Hit::wavelength, "nm");
  columns.add("weight", &Hit::weight);
  columns.add("flags", &Hit::flags);
  return columns;
}

ColumnWriter<Readout> readout_columns(hid_t file) {
  ColumnWriter<Readout> columns(file, "channels");
  columns.add("event", &Readout::event);
  columns.add("channel", &Readout::channel);
  columns.add("copy", &Readout::copy);
  columns.add("time", &Readout::time, "ns");
  columns.add("charge", &Readout::charge, "as in the scene's [daq]");
  columns.add("count", &Readout::count);
  columns.add("flags", &Readout::flags);
  return columns;
}

ColumnWriter<Photon> photon_columns(hid_t file, std::string const& name) {
  ColumnWriter<Photon> columns(file, name);
  columns.add("event", &Photon::event);
  columns.add("position", &Photon::position, "mm");
  columns.add("direction", &Photon::direction);
  columns.add("polarization", &Photon::polarization);
  columns.add("circular", &Photon::circular);
  columns.add("time", &Photon::time, "ns");
  columns.add("wavelength", &Photon::wavelength, "nm");
  columns.add("weight", &Photon::weight);
  columns.add("flags", &Photon::flags);
  columns.add("steps", &Photon::steps);
  columns.add("channel", &Photon::channel);
  return columns;
}

void describe_run(hid_t file, RunSummary const& summary, SimulationOptions const& options) {
  write_attribute(file, "backend", to_string(summary.backend));
  write_attribute(file, "events", summary.events);
  write_attribute(file, "channels", summary.channels);
  write_attribute(file, "daq_copies", options.daq_copies);
  write_attribute(file, "seed", options.transport.seed);
  write_attribute(file, "max_steps", options.transport.max_steps);
  write_attribute(file, "weighted", options.transport.weighted ? 1 : 0);
  write_attribute(file, "first_scatter",
                  first_scatter_names.at(static_cast<int>(options.transport.first_scatter)));
  std::string names;
  for (char const* name : flag_names) names += (names.empty() ? "" : ",") + std::string(name);
  write_attribute(file, "flag_bits", names);
}

}  // namespace

struct EventWriter::Open {
  hdf5::Handle file;
  ColumnWriter<Hit> hits = hit_columns(file);
  ColumnWriter<Readout> readouts = readout_columns(file);
  std::optional<ColumnWriter<Photon>> photons{};
  std::optional<ColumnWriter<Photon>> track_points{};
  std::optional<hdf5::GrowingDataset> track_sizes{};
  FateCounts fates{};
  hdf5::WriteQueue queue{};  ///< Last, so that its writes end before the rest goes.
};

EventWriter::EventWriter(Path const& path, std::vector<Path> const& inputs, RunSummary const& summary,
                         SimulationOptions const& options)
    : output_(path, inputs),
      open_(new Open{hdf5::create_file(output_.temporary(), "kodet events", event_format_version)}) {
  describe_run(open_->file, summary, options);
  if (!inputs.empty()) write_attribute(open_->file, "scene", inputs.front().string());
  if (options.keep_photons) open_->photons = photon_columns(open_->file, "photons");
  if (options.tracks > 0) {
    open_->track_points = photon_columns(open_->file, "tracks");
    open_->track_sizes.emplace(open_->track_points->group(), "sizes", H5T_NATIVE_UINT64, 1, "");
  }
}

EventWriter::~EventWriter() = default;

void EventWriter::append(Results const& part) {
  open_->fates += part.fates;
  open_->hits.append(part.hits, open_->queue);
  open_->readouts.append(part.readouts, open_->queue);
  if (open_->photons) open_->photons->append(part.photons, open_->queue);
  if (open_->track_points) open_->track_points->append(part.track_points, open_->queue);
  if (open_->track_sizes && !part.track_sizes.empty()) {
    open_->queue.finish();
    open_->track_sizes->append(part.track_sizes.data(), part.track_sizes.size());
  }
}

void EventWriter::commit() {
  open_->queue.finish();
  hdf5::Handle fates = hdf5::create_group(open_->file, "fates");
  for (std::size_t i = 0; i < fate_names.size(); ++i)
    write_attribute(fates, fate_names[i], open_->fates.counts[i]);
  fates.close();
  open_->hits.close();
  open_->readouts.close();
  if (open_->photons) open_->photons->close();
  if (open_->track_sizes) open_->track_sizes->close();
  if (open_->track_points) open_->track_points->close();
  open_->file.close();
  output_.commit();
}

}  // namespace kodet
