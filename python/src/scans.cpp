#include <nanobind/stl/vector.h>

#include <kodet/core/stop.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/tomo/pyhst.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "tomo_options.hpp"

namespace kodet::python {
namespace {

/// The job of a .par file, or else a plain one; then changed by the options that are given.
tomo::Job job_from(Options const& given, std::vector<std::string>& notes) {
  tomo::Job job{.source = {.projections = given.get<std::vector<Path>>("scan")}};
  if (job.source.projections.size() == 1 &&
      lowercase(job.source.projections[0].extension().string()) == ".par") {
    Path const path = job.source.projections[0];
    tomo::PyhstJob const read = call([&] { return tomo::read_pyhst(path); });
    job = read.job;
    for (std::string const& key : read.ignored_keys)
      notes.push_back(text(path.string(), ": ", key, " was not honoured"));
    if (job.region && given.has("binning") && !given.has("region"))
      throw InputError(path.string(), ": has a region; with binning, give one in binned pixels");
  }
  tomo::ScanSource& source = job.source;
  given.read("entry", source.entry);
  if (given.has("flats")) source.flat_positions.clear();
  given.read("flats", source.flats);
  given.read("darks", source.darks);
  if (bool const counts = read_preparation(given, job.preparation); given.has("values"))
    source.normalized = !counts;
  if (source.normalized && (given.has("flats") || given.has("darks")))
    throw InputError("flats and darks go with values='counts'");
  if (given.has("angles") || given.has("angle_range")) {
    source.angles = given.has("angles") ? given.get<Path>("angles").string() : "";
    source.angle_step = source.angle_range = std::nullopt;
    given.read("angle_range", source.angle_range);
    job.other_inputs.emplace_back(source.angles);
  }
  if (given.has("angle_unit")) {
    source.angle_unit = static_cast<tomo::AngleUnit>(
        choice("angle_unit", given.get<std::string>("angle_unit"), std::array{"degrees", "radians"}));
  }
  if (given.has("rows")) {
    auto const [first, end] = given.get<std::array<int, 2>>("rows");
    job.rows = {first, end};
  }
  return job;
}

Dict reconstruct_file(Dict const& arguments) {
  Options const given(arguments);
  Backend const backend = given.backend();
  std::vector<std::string> notes;
  tomo::Job job = job_from(given, notes);
  read_algorithm(given, job.algorithm);
  read_region(given, job.region);
  given.read("center", job.center);
  given.read("sweep", job.sweep);
  given.read("shifts", job.shifts);
  given.read("half_acquisition", job.half_acquisition);
  given.read("pixel_size", job.pixel_size_mm);
  given.read("output", job.output);
  given.read("preview", job.preview);
  given.read("memory", job.memory_bytes);
  tomo::JobSummary const summary = call([&] {
    return run_job(
        backend, job,
        {[&](std::string const& note) { notes.push_back(note); }, [](double) { StopCheck::poll(); }});
  });
  Dict result;
  result["shape"] = nb::make_tuple(summary.slices, summary.height, summary.width);
  result["center"] = summary.center;
  result["center_sure"] = summary.center_sure;
  result["notes"] = notes;
  return result;
}

Buffer read_rows(tomo::Frames* frames, tomo::RowRange rows) {
  Buffer samples(host);
  if (frames == nullptr) return samples;
  StopCheck::poll();
  std::size_t const bytes = frames->layout().row_bytes() * rows.count() * frames->layout().count;
  frames->read(rows.first, rows.count(), samples.extend<std::byte>(bytes).values.data());
  return samples;
}

Dict read_scan(Dict const& arguments) {
  std::vector<std::string> notes;
  tomo::Job const job = job_from(Options(arguments), notes);
  constexpr std::array names{"projections", "flats", "darks"};
  std::vector<Buffer> stacks;
  std::vector<bool> sixteen_bit;
  std::vector<double> angles;
  std::pair<int, int> const shape = call([&] {
    tomo::Scan const scan = open_scan(job.source);
    tomo::FrameLayout const& layout = scan.projections->layout();
    tomo::RowRange const rows = job.rows.value_or(tomo::RowRange{0, layout.rows});
    if (rows.first < 0 || rows.end > layout.rows || rows.first >= rows.end)
      throw InputError("the rows ", rows.first, ":", rows.end, " are not among the scan's, 0:", layout.rows);
    for (tomo::Frames* const frames : {scan.projections.get(), scan.flats.get(), scan.darks.get()}) {
      stacks.push_back(read_rows(frames, rows));
      sixteen_bit.push_back(frames != nullptr && frames->layout().sixteen_bit);
    }
    angles = scan.angles;
    notes.insert(notes.end(), scan.notes.begin(), scan.notes.end());
    return std::pair(rows.count(), layout.columns);
  });
  Dict result;
  for (std::size_t i = 0; i < names.size(); ++i) {
    nb::dlpack::dtype const type = sixteen_bit[i] ? nb::dtype<std::uint16_t>() : nb::dtype<float>();
    if (stacks[i].size() > 0) Columns(std::move(stacks[i]), type.bits / 8, result).add(names[i], 0, type);
  }
  result["frame_shape"] = nb::make_tuple(shape.first, shape.second);
  result["angles"] = to_numpy(std::move(angles));
  result["notes"] = notes;
  return result;
}

}  // namespace

void bind_scans(nb::module_& module) {
  module.def("reconstruct_file", reconstruct_file);
  module.def("read_scan", read_scan);
}

}  // namespace kodet::python
