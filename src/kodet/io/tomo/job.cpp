#include <future>

#include <kodet/core/error.hpp>
#include <kodet/core/host_memory.hpp>
#include <kodet/core/math.hpp>
#include <kodet/io/tomo/chunk_reader.hpp>
#include <kodet/io/tomo/job.hpp>
#include <kodet/io/tomo/job_layout.hpp>
#include <kodet/tomo/angles.hpp>
#include <kodet/tomo/center.hpp>

namespace kodet::tomo {
namespace {

class Run {
 public:
  Run(Ranks& ranks, Backend backend, Job const& job, JobObserver const& observer)
      : ranks_(ranks),
        job_(job),
        observer_(observer),
        scan_(open_scan(job.source)),
        name_(job.source.projections.front().string()),
        binning_(job.preparation.binning),
        processor_(
            at_place(name_, [&] { return ChunkProcessor::create(backend, scan_.shape(), job.preparation); })),
        reader_(scan_, job.preparation),
        layout_(job, scan_),
        rows_(layout_.rows()) {}

  JobSummary run() {
    if (job_.preparation.interpolate_flats && scan_.flat_series.size() < 2) {
      throw InputError(name_, ": interpolation needs two or more flat series, but there are ",
                       scan_.flat_series.size());
    }
    std::vector<Path> inputs = scan_.files();
    inputs.insert(inputs.end(), job_.other_inputs.begin(), job_.other_inputs.end());
    // A name that cannot be written should be refused before any work.
    if (writes()) {
      OutputFile const trial(job_.output, inputs);
    }

    std::vector<double> centers = job_.sweep;
    if (centers.empty() && job_.center) centers = {*job_.center};
    plan_chunks(centers);
    CenterEstimate estimate;
    if (centers.empty()) {
      if (writes()) estimate = estimate_center();
      ranks_.broadcast(std::tie(estimate.center, estimate.doubt));
      centers = {estimate.center};
    }
    Geometry const geometry = layout_.checked_geometry(centers.front());
    VolumeInfo const info = layout_.describe(centers.front(), estimate.doubt.empty());
    if (writes()) writers_.push_back(VolumeWriter::create(job_.output, info, inputs));
    if (writes() && !job_.preview.empty())
      writers_.push_back(VolumeWriter::create(job_.preview, info, inputs));
    slice_values_ = static_cast<std::size_t>(info.height) * info.width;

    int const chunks = job_.sweep.empty() ? write_volume(geometry) : write_sweep();
    lit_pixels_ = ranks_.sum(lit_pixels_);
    check_flats();
    for (auto const& writer : writers_) writer->commit();
    for (std::string const& assumed : scan_.notes) note(assumed);
    if (!estimate.doubt.empty()) {
      note(text(name_, ": unsure of the centre, ", estimate.center, ": ", estimate.doubt,
                "; check it with --sweep"));
    }
    if (!job_.half_acquisition && std::abs(2 * geometry.center / geometry.columns - 1) > 0.5 &&
        covers_full_turn(geometry.angles)) {
      note(name_ +
           ": is a full turn with the axis near one side; --half-acquisition gives the whole field of view");
    }
    return {info.slices, info.height, info.width, chunks, centers.front(), estimate.doubt.empty()};
  }

 private:
  bool writes() const { return ranks_.rank() == 0; }
  bool makes(int piece) const { return piece % ranks_.size() == ranks_.rank(); }

  void note(std::string const& message) const {
    if (writes()) observer_.note(message);
  }

  void progress(double done) const {
    ranks_.check();
    observer_.progress(done);
  }

  /// Takes a piece's slices from the rank that made them to the one that writes.
  void hand_over(int piece, std::span<float> slices) {
    if (!writes()) {
      ranks_.send_bytes(0, std::as_bytes(slices));
      ranks_.flush();
    } else if (!makes(piece)) {
      ranks_.receive_bytes(piece % ranks_.size(), std::as_writable_bytes(slices));
    }
  }

  void plan_chunks(std::vector<double> const& centers) {
    Geometry const geometry = layout_.largest_geometry(centers);
    Region const region = output_region(geometry);
    std::size_t const cap = job_.memory_bytes.value_or(host_memory_bytes() / 2 / ranks_.on_this_machine());
    std::size_t const device_cap = processor_->free_bytes() / 10 * 9;
    // Wide margins are read and prepared with every chunk, so they call for larger chunks.
    int const wanted = max(32, divide_up(margin_rows(job_.preparation) / binning_, 8) * 8);
    int const available =
        centers.empty() ? max(layout_.slice_count(), min(band_slices, layout_.detector_rows() / binning_))
                        : layout_.slice_count();
    for (chunk_slices_ = min(wanted, available);;
         chunk_slices_ = chunk_slices_ > 8 ? (chunk_slices_ - 1) / 8 * 8 : chunk_slices_ - 1) {
      std::size_t const workspace = processor_->workspace_bytes(
          geometry, job_.algorithm, reader_.rows_for(chunk_slices_), chunk_slices_);
      std::size_t const output = sizeof(float) * chunk_slices_ * region.width * region.height;
      // The centre is found from a copy of one chunk's sinograms, and three more.
      std::size_t const search = centers.empty() ? sizeof(float) * (min(chunk_slices_, band_slices) + 3) *
                                                       geometry.angles.size() * geometry.columns
                                                 : 0;
      std::size_t const total = workspace + reader_.buffer_bytes(chunk_slices_) + max(2 * output, search);
      if (total <= cap && workspace <= device_cap) {
        chunk_slices_ = ranks_.combine(chunk_slices_, [](int a, int b) { return min(a, b); });
        int const passes = reader_.reserve(chunk_slices_, rows_, cap - total);
        if (passes > 2) {
          note(text(name_, ": each frame must be unpacked ", passes,
                    " times; a higher --memory would be quicker"));
        }
        return;
      }
      if (chunk_slices_ > 1) continue;
      bool const on_host = total > cap;
      throw InputError(name_, ": one slice needs ", ((on_host ? total : workspace) >> 20) + 1, " MiB, but ",
                       on_host ? "the memory cap is " : "the GPU can spare ",
                       (on_host ? cap : device_cap) >> 20, " MiB");
    }
  }

  /// Appends the mean sinogram of some slices about `row`; it has less noise, and the same symmetry.
  void add_band(int row, std::vector<float>& sinograms) {
    int const slices = min(min(band_slices, chunk_slices_), layout_.detector_rows() / binning_);
    int const rows = slices * binning_;
    processor_->prepare(reader_.read(clamp(row - rows / 2, 0, layout_.detector_rows() - rows), slices));
    LargeVector<float> const band = processor_->sinograms();
    std::size_t const size = band.size() / slices;
    std::size_t const start = sinograms.size();
    sinograms.resize(start + size);
    for (int slice = 0; slice < slices; ++slice) {
      for (std::size_t i = 0; i < size; ++i) sinograms[start + i] += band[slice * size + i] / slices;
    }
    progress(0);
  }

  CenterEstimate estimate_center() {
    Geometry const geometry = layout_.geometry_at(0);
    std::vector<float> sinograms;
    add_band(rows_.first + rows_.count() / 2, sinograms);
    CenterEstimate estimate = find_center(geometry, sinograms);
    if (!estimate.doubt.empty() && layout_.detector_rows() > band_slices * binning_) {
      // Those rows may have missed the sample.
      for (int const quarter : {1, 3}) add_band(layout_.detector_rows() * quarter / 4, sinograms);
      estimate = find_center(geometry, sinograms);
    }
    estimate.center = (estimate.center + 0.5) * binning_ - 0.5;
    return estimate;
  }

  void append(std::span<float const> slices) const {
    for (auto const& writer : writers_) writer->append(slices);
  }

  int write_volume(Geometry const& geometry) {
    int const chunks = divide_up(layout_.slice_count(), chunk_slices_);
    auto const slices_in = [&](int chunk) {
      return min(chunk_slices_, layout_.slice_count() - chunk * chunk_slices_);
    };
    auto const start_reading = [&](int chunk) {
      if (chunk >= chunks) return std::future<Chunk>();
      return std::async(std::launch::async, &ChunkReader::read, &reader_,
                        rows_.first + chunk * chunk_slices_ * binning_, slices_in(chunk));
    };
    LargeVector<float> buffers[2];
    // If anything throws, these wait for their threads before the buffers go.
    std::future<void> writing;
    std::future<Chunk> reading = start_reading(ranks_.rank());
    if (reading.valid()) processor_->plan(geometry, job_.algorithm);
    for (int i = 0; i < chunks; ++i) {
      if (!makes(i) && !writes()) continue;
      auto& buffer = buffers[writes() ? i % 2 : 0];
      buffer.resize(slices_in(i) * slice_values_);
      std::span<float> const slices = buffer;
      if (makes(i)) {
        Chunk const chunk = reading.get();
        reading = start_reading(i + ranks_.size());
        lit_pixels_ += processor_->prepare(chunk);
        processor_->reconstruct(slices);
      }
      hand_over(i, slices);
      if (writing.valid()) writing.get();
      if (writes()) writing = std::async(std::launch::async, &Run::append, this, slices);
      progress((i + 0.5) / chunks);
    }
    if (writing.valid()) writing.get();
    progress(1);
    return chunks;
  }

  void make_trial(double center, std::span<float> output) {
    Geometry const geometry = layout_.geometry_at(center);
    processor_->plan(geometry, job_.algorithm);
    Region const made = output_region(geometry);
    std::vector<float> slice(static_cast<std::size_t>(made.width) * made.height);
    processor_->reconstruct(slice);
    // In half-acquisition the slice's size follows the centre, so each is placed in the middle of the first.
    Region const wanted = output_region(layout_.geometry_at(job_.sweep.front()));
    int const margin = (made.width - wanted.width) / 2;
    for (int y = 0; y < wanted.height; ++y) {
      for (int x = 0; x < wanted.width; ++x) {
        bool const inside = min(x, y) + margin >= 0 && x + margin < made.width && y + margin < made.height;
        output[std::int64_t{y} * wanted.width + x] =
            inside ? slice[std::int64_t{y + margin} * made.width + x + margin] : 0;
      }
    }
  }

  int write_sweep() {
    std::int64_t const lit_pixels = processor_->prepare(reader_.read(rows_.first, 1));
    if (writes()) lit_pixels_ = lit_pixels;
    std::vector<float> output(slice_values_);
    auto const trials = static_cast<int>(job_.sweep.size());
    for (int i = 0; i < trials; ++i) {
      if (!makes(i) && !writes()) continue;
      if (makes(i)) make_trial(job_.sweep[i], output);
      hand_over(i, output);
      append(output);
      progress((i + 1.0) / trials);
    }
    return 1;
  }

  void check_flats() {
    std::int64_t const blind = std::int64_t{rows_.count()} * scan_.shape().columns - lit_pixels_;
    if (lit_pixels_ == 0) {
      throw InputError(name_, ": the flat is nowhere above the dark in rows ", rows_.first, ":", rows_.end);
    }
    if (blind > 0)
      scan_.notes.push_back(text(name_, ": the flat is not above the dark in ", blind,
                                 blind == 1 ? " pixel, which was" : " pixels, which were", " filled in"));
  }

  static constexpr int band_slices = 8;

  Ranks& ranks_;
  Job const& job_;
  JobObserver const& observer_;
  Scan scan_;
  std::string name_;
  int binning_;
  std::unique_ptr<ChunkProcessor> processor_;
  ChunkReader reader_;
  JobLayout layout_;
  RowRange rows_;
  int chunk_slices_ = 0;
  std::size_t slice_values_ = 0;
  std::int64_t lit_pixels_ = 0;
  std::vector<std::unique_ptr<VolumeWriter>> writers_;
};

}  // namespace

JobSummary run_job(Backend backend, Job const& job, JobObserver const& observer) {
  Ranks alone;
  return run_job(alone, backend, job, observer);
}

JobSummary run_job(Ranks& ranks, Backend backend, Job const& job, JobObserver const& observer) {
  validate(job.algorithm);
  validate(job.preparation);
  bool const picture = volume_format(job.output) == VolumeFormat::png;
  if (picture && !job.sweep.empty())
    throw InputError(job.output.string(), ": a sweep needs an output that holds many slices");
  if (!job.preview.empty() && volume_format(job.preview) != VolumeFormat::png) {
    throw InputError(job.preview.string(), ": a preview ends in .png");
  }
  JobSummary summary;
  ranks.together([&] { summary = Run(ranks, backend, job, observer).run(); });
  return summary;
}

}  // namespace kodet::tomo
