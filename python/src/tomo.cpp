#include <nanobind/stl/pair.h>

#include <kodet/core/stop.hpp>
#include <kodet/tomo/center.hpp>
#include <kodet/tomo/chunks.hpp>
#include <kodet/tomo/host.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "tomo_options.hpp"

namespace kodet::python {
namespace {

tomo::Geometry geometry_from(Options const& given) {
  Arguments arrays;
  auto const numbers = [&](char const* name) {
    auto const values = given.has(name) ? arrays.on_host<double>(given[name]) : std::span<double const>();
    return std::vector(values.begin(), values.end());
  };
  tomo::Geometry geometry{
      .angles = numbers("angles"), .columns = given.get<int>("columns"), .shifts = numbers("shifts")};
  given.read("center", geometry.center);
  given.read("half_acquisition", geometry.half_acquisition);
  read_region(given, geometry.region);
  return geometry;
}

class Reconstructor {
 public:
  explicit Reconstructor(Dict const& arguments) : backend_(Options(arguments).backend()) {
    tomo::Geometry const geometry = geometry_from(Options(arguments));
    tomo::Algorithm algorithm;
    read_algorithm(Options(arguments), algorithm);
    engine_ = call([&] { return own(tomo::HostReconstructor::create(backend_, geometry, algorithm)); });
    region_ = output_region(geometry);
  }

  std::string backend() const { return to_string(backend_); }
  std::pair<int, int> slice_shape() const { return {region_.height, region_.width}; }

  template <tomo::Operation Operation>
  void apply(nb::handle from, nb::handle to) const {
    Arguments arrays;
    auto const input = arrays.take<float const>(from);
    auto const output = arrays.take<float>(to);
    std::less<> const before;
    if (before(input.values.data(), std::to_address(output.values.end())) &&
        before(output.values.data(), std::to_address(input.values.end())))
      throw InputError("out overlaps the input");
    run_on_worker([&] {
      // The library brings host arrays to a GPU, but not a GPU's to the host.
      Buffer given(host), made(host);
      bool const stages_output = backend_ == host && output.where != host;
      Placed<float> const room = stages_output ? made.extend<float>(output.values.size()) : output;
      engine_->apply(Operation, backend_ == host ? bring(input, given) : input.values, room.values,
                     {input.where != host, room.where != host});
      if (stages_output) copy(room, output);
    });
  }

 private:
  Backend backend_;
  Owned<tomo::HostReconstructor> engine_;
  tomo::Region region_;
};

std::pair<double, std::string> find_center(Dict const& arguments) {
  Options const given(arguments);
  tomo::Geometry const geometry = geometry_from(given);
  Arguments arrays;
  auto const sinograms = arrays.on_host<float>(given["sinograms"]);
  tomo::CenterEstimate const estimate = call([&] { return tomo::find_center(geometry, sinograms); });
  return {estimate.center, estimate.doubt};
}

/// Stacks of frames, all of one type, from which some rows at a time go to a ChunkProcessor.
class FrameSource {
 public:
  /// `stacks` holds pairs of an array and whether it has 16 bits.
  FrameSource(nb::handle stacks, std::size_t rows, std::size_t columns, Backend backend)
      : rows_(rows), columns_(columns), stage_(backend) {
    for (nb::handle const stack : stacks) {
      sixteen_bit_ = nb::cast<bool>(stack[1]);
      stacks_.push_back(sixteen_bit_ ? arrays_.take<std::byte const, std::uint16_t>(stack[0])
                                     : arrays_.take<std::byte const, float>(stack[0]));
      counts_.push_back(static_cast<int>(stacks_.back().values.size() / (rows * row_bytes())));
    }
  }

  std::vector<int> const& counts() const { return counts_; }

  tomo::Samples read(std::size_t first_row, std::size_t rows) {
    if (stacks_.size() == 1 && rows == rows_) return as_samples(bring(stacks_[0], stage_));
    stage_.clear();
    for (std::size_t i = 0; i < stacks_.size(); ++i) {
      Runs const runs{stacks_[i].where, &stacks_[i].values[first_row * row_bytes()], rows * row_bytes(),
                      static_cast<std::size_t>(counts_[i]), rows_ * row_bytes()};
      copy_runs(runs, stage_.where(), stage_.extend<std::byte>(runs.bytes * runs.count).values.data());
    }
    return as_samples({stage_.data(), stage_.size()});
  }

 private:
  std::size_t row_bytes() const { return columns_ * (sixteen_bit_ ? 2 : 4); }

  tomo::Samples as_samples(std::span<std::byte const> bytes) const {
    if (sixteen_bit_)
      return std::span(reinterpret_cast<std::uint16_t const*>(bytes.data()), bytes.size() / 2);
    return std::span(reinterpret_cast<float const*>(bytes.data()), bytes.size() / 4);
  }

  Arguments arrays_;
  std::size_t rows_, columns_;
  bool sixteen_bit_ = false;
  std::vector<Placed<std::byte const>> stacks_;
  std::vector<int> counts_;
  Buffer stage_;
};

/// Returns the number of pixels whose flat is not above the dark.
std::int64_t prepare(Dict const& arguments) {
  Options const given(arguments);
  Backend const backend = given.backend();
  tomo::Preparation preparation;
  read_preparation(given, preparation);
  auto const rows = given.get<int>("rows"), columns = given.get<int>("columns");
  if (std::min(rows, columns) < 1 || std::max(rows, columns) > tomo::max_columns)
    throw InputError("the frames have ", rows, " rows of ", columns, "; use 1 to ", tomo::max_columns);
  FrameSource projections(given["projections"], rows, columns, backend),
      flats(given["flats"], rows, columns, backend), darks(given["darks"], rows, columns, backend);
  Arguments arrays;
  auto const output = arrays.take<float>(given["out"]);

  tomo::ScanShape shape{projections.counts().at(0), columns, darks.counts().empty() ? 0 : darks.counts()[0]};
  for (int const count : flats.counts())
    shape.flat_series.push_back({count, (shape.flat_series.empty() ? 0 : shape.projections) - 0.5});
  int const binning = preparation.binning, margin = margin_rows(preparation), slices = rows / binning;
  std::size_t const sinogram_size = static_cast<std::size_t>(shape.projections) * (columns / binning);
  if (output.values.size() != slices * sinogram_size) throw InputError("out does not fit the projections");

  std::int64_t const lit = call([&] {
    auto const processor = tomo::ChunkProcessor::create(backend, shape, preparation);
    int const at_once = std::max(32, margin / binning);
    std::int64_t pixels = 0;
    for (int first = 0; first < slices; first += at_once) {
      StopCheck::poll();
      int const count = std::min(at_once, slices - first);
      int const top = std::max(first * binning - margin, 0);
      int const height = std::min((first + count) * binning + margin, rows) - top;
      pixels += processor->prepare({height, first * binning - top, count, projections.read(top, height),
                                    flats.read(top, height), darks.read(top, height), true});
      copy(Placed<float const>{backend, processor->resident_sinograms()},
           output.part(first * sinogram_size, count * sinogram_size));
    }
    return pixels;
  });
  if (lit == 0) throw InputError("the flat is nowhere above the dark");
  return std::int64_t{slices} * binning * columns - lit;
}

}  // namespace

void bind_tomo(nb::module_& module) {
  using enum tomo::Operation;
  nb::class_<Reconstructor>(module, "Reconstructor")
      .def(nb::init<Dict const&>())
      .def("backend", &Reconstructor::backend)
      .def("slice_shape", &Reconstructor::slice_shape)
      .def("reconstruct", &Reconstructor::apply<reconstruct>)
      .def("project", &Reconstructor::apply<project>)
      .def("backproject", &Reconstructor::apply<backproject>);
  module.def("find_center", find_center);
  module.def("prepare", prepare);
}

}  // namespace kodet::python
