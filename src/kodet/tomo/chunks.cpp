#include <algorithm>

#include <kodet/backends/device_memory.hpp>
#include <kodet/tomo/chunks.hpp>
#include <kodet/tomo/paganin.hpp>
#include <kodet/tomo/prepare.hpp>
#include <kodet/tomo/reconstruct.hpp>
#include <kodet/tomo/staging.hpp>

namespace kodet::tomo {
namespace {

/// For each projection, its place among two or more series. Beyond their ends, the nearest one serves.
std::vector<float> places_among(std::vector<FlatSeries> const& series, int projections) {
  for (std::size_t i = 1; i < series.size(); ++i) {
    if (!(series[i].position > series[i - 1].position)) throw InputError("the flat series are not in order");
  }
  std::vector<float> places;
  std::size_t before = 0;
  for (int projection = 0; projection < projections; ++projection) {
    while (before + 2 < series.size() && series[before + 1].position < projection) ++before;
    double const share =
        (projection - series[before].position) / (series[before + 1].position - series[before].position);
    places.push_back(before + clamp(share, 0.0, 1.0));
  }
  return places;
}

template <class Exec>
class Processor final : public ChunkProcessor {
 public:
  Processor(Exec const& exec, ScanShape const& shape, Preparation const& preparation)
      : exec_(exec), shape_(shape), preparation_(preparation), paganin_(binned_paganin_length()) {
    if (preparation.interpolate_flats && shape.flat_series.size() > 1) {
      places_ = upload(exec, "kodet::tomo::flat_places", places_among(shape.flat_series, shape.projections));
    } else if (!shape.flat_series.empty()) {
      shape_.flat_series = {{shape.flats(), 0}};
    }
  }

  std::int64_t prepare(Chunk const& chunk) override {
    ProfiledRegion const profiled("kodet::tomo::prepare");
    int const binning = preparation_.binning;
    if (chunk.slices < 1 || chunk.rows_above < 0 ||
        chunk.slices > (chunk.rows - chunk.rows_above) / binning) {
      throw InputError("a chunk of ", chunk.rows, " rows does not hold ", chunk.slices, " slices after row ",
                       chunk.rows_above);
    }
    FlatField<Exec> const field = average_field(chunk);
    Floats frames = next_frames(shape_.projections, chunk.rows, shape_.columns, true);
    with_frames(chunk.projections, "projections", shape_.projections, chunk,
                [&]<class Sample>(auto const& counts) {
                  normalize<Exec, Sample>(exec_, counts, field, frames, preparation_.logarithm);
                });
    if (preparation_.zinger_threshold > 0) {
      Floats const cleaned = next_frames(shape_.projections, chunk.rows, shape_.columns);
      remove_zingers(exec_, std::exchange(frames, cleaned), preparation_.zinger_threshold, cleaned);
    }
    if (binning > 1) {
      int const skipped = chunk.rows_above % binning;
      Floats const binned =
          next_frames(shape_.projections, (chunk.rows - skipped) / binning, shape_.columns / binning);
      bin_pixels(exec_, std::exchange(frames, binned), binning, skipped, binned);
    }
    if (preparation_.paganin_length > 0) paganin_.apply(exec_, frames);
    sinograms_ = next_frames(chunk.slices, shape_.projections, shape_.columns / binning);
    make_sinograms(exec_, frames, chunk.rows_above / binning, preparation_.logarithm, sinograms_);
    if (preparation_.ring_width > 0)
      remove_rings(exec_, sinograms_, preparation_.ring_width, ring_workspace_);
    return count_lit_pixels(exec_, field, chunk.rows_above, chunk.slices * binning);
  }

  LargeVector<float> sinograms() const override {
    LargeVector<float> values(sinograms_.size());
    detail::copy_out(exec_, sinograms_, values);
    return values;
  }

  std::span<float const> resident_sinograms() const override {
    return {sinograms_.data(), sinograms_.size()};
  }

  void plan(Geometry const& geometry, Algorithm const& algorithm) override {
    reconstructor_.reset();
    reconstructor_ = std::make_unique<Reconstructor<Exec>>(exec_, geometry, algorithm);
    slice_shape_ = detail::slice_shape(geometry);
  }

  void reconstruct(std::span<float> slices) override {
    if (!reconstructor_) throw std::logic_error("ChunkProcessor::reconstruct was called before plan");
    Floats const output = detail::stand_in(exec_, slices, slice_shape_, slices_);
    reconstructor_->apply(exec_, sinograms_, output);
    detail::copy_out(exec_, output, slices);
  }

  std::size_t workspace_bytes(Geometry const& geometry, Algorithm const& algorithm, int rows,
                              int slices) const override {
    Region const region = output_region(geometry);
    std::size_t frames = 2 * shape_.projections + shape_.flat_series.size() + 4;
    std::size_t floats = 0;
    if (is_gpu<Exec>) {
      // Frames of either sample type may be staged.
      frames += max(shape_.projections, max(shape_.flats(), shape_.darks)) * 3 / 2;
      floats += static_cast<std::size_t>(slices) * region.width * region.height;
    }
    floats += frames * rows * shape_.columns;
    int const binning = preparation_.binning;
    std::size_t bytes = floats * sizeof(float);
    if (preparation_.paganin_length > 0) {
      bytes +=
          paganin_.workspace_bytes(exec_, binned_paganin_length(), rows / binning, shape_.columns / binning);
    }
    // Later chunks have a margin on both sides, and a buffer that grows takes a quarter more.
    if (margin_rows(preparation_) > 0) bytes += bytes / 4;
    return bytes + Reconstructor<Exec>::workspace_bytes(exec_, geometry, algorithm, slices);
  }

  std::size_t free_bytes() const override { return free_device_bytes(exec_); }

 private:
  using Floats = Stack<float, Exec>;

  double binned_paganin_length() const { return preparation_.paganin_length / preparation_.binning; }

  /// Room for a step's result, in the buffer that the step before it did not write.
  Floats next_frames(int images, int rows, int columns, bool first_step = false) {
    current_ = first_step ? 0 : 1 - current_;
    return reserve_stack<float>(exec_, frames_[current_], "kodet::tomo::frames", images, rows, columns);
  }

  template <class Action>
  void with_frames(Samples const& samples, char const* name, int count, Chunk const& chunk,
                   Action const& action) {
    detail::ImageShape const frame = {name, static_cast<std::size_t>(chunk.rows),
                                      static_cast<std::size_t>(shape_.columns)};
    auto const stage = [&]<class Sample>(std::span<Sample const> values) {
      auto const frames =
          detail::copy_in(exec_, values, frame, std::get<Array<Sample, Exec>>(staged_), chunk.resident);
      require_shape(frames, name, count, frame.rows, frame.columns);
      action.template operator()<Sample>(frames);
    };
    std::visit(stage, samples);
  }

  FlatField<Exec> average_field(Chunk const& chunk) {
    int const series = max<int>(shape_.flat_series.size(), 1);
    Floats const means =
        reserve_stack<float>(exec_, means_, "kodet::tomo::means", 1 + series, chunk.rows, shape_.columns);
    Floats const dark = images_of(means, 0, 1);
    Floats const flats = images_of(means, 1, series);
    with_frames(chunk.darks, "darks", shape_.darks, chunk, [&]<class Sample>(auto const& frames) {
      if (shape_.darks == 0) return Kokkos::deep_copy(exec_, dark, 0.0F);
      average_frames<Exec, Sample>(exec_, frames, dark);
    });
    with_frames(chunk.flats, "flats", shape_.flats(), chunk, [&]<class Sample>(auto const& frames) {
      if (shape_.flat_series.empty()) return Kokkos::deep_copy(exec_, flats, 1.0F);
      for (int i = 0, first = 0; i < series; first += shape_.flat_series[i++].frames) {
        average_frames<Exec, Sample>(exec_, images_of(frames, first, shape_.flat_series[i].frames),
                                     images_of(flats, i, 1));
      }
    });
    return {dark, flats, places_};
  }

  Exec exec_;
  ScanShape shape_;
  Preparation preparation_;
  PaganinFilter<Exec> paganin_;
  std::unique_ptr<Reconstructor<Exec>> reconstructor_;
  detail::ImageShape slice_shape_{};
  std::tuple<Array<float, Exec>, Array<std::uint16_t, Exec>> staged_;
  Array<float, Exec> places_;
  Array<float, Exec> means_;
  Array<float, Exec> frames_[2];
  int current_ = 0;
  Array<float, Exec> ring_workspace_;
  Floats sinograms_;
  Array<float, Exec> slices_;
};

}  // namespace

int ScanShape::flats() const {
  int total = 0;
  for (FlatSeries const& series : flat_series) total += series.frames;
  return total;
}

std::unique_ptr<ChunkProcessor> ChunkProcessor::create(Backend backend, ScanShape const& shape,
                                                       Preparation const& preparation) {
  validate(preparation);
  if (shape.projections < 1) throw InputError("the scan has no projections");
  if (shape.columns < preparation.binning) {
    throw InputError("the detector has ", shape.columns, " columns, too few for a binning of ",
                     preparation.binning);
  }
  if (shape.darks > 0 && shape.flat_series.empty()) throw InputError("the scan has darks but no flats");
  return with_backend(backend, [&]<class Exec>(Exec const& exec) -> std::unique_ptr<ChunkProcessor> {
    return std::make_unique<Processor<Exec>>(exec, shape, preparation);
  });
}

}  // namespace kodet::tomo
