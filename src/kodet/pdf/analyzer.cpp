#include <future>

#include <kodet/backends/large_download.hpp>
#include <kodet/core/stop.hpp>
#include <kodet/daq/pipeline.hpp>
#include <kodet/pdf/accumulators.hpp>
#include <kodet/pdf/analyzer.hpp>
#include <kodet/pdf/likelihood.hpp>

namespace kodet {
namespace {

struct CountMapHits {
  Hit const* hits;
  std::uint32_t first_voxel, channels, time_bins;
  Interval times;
  std::uint32_t* totals;
  std::uint32_t* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Hit const hit = hits[i];
    if (hit.channel == no_channel) return;
    std::size_t const cell = std::size_t{hit.event - first_voxel} * channels + hit.channel;
    Kokkos::atomic_add(totals + cell, 1U);
    if (times.holds(hit.time))
      Kokkos::atomic_add(counts + cell * time_bins + Binning::place(times, time_bins, hit.time), 1U);
  }
};

template <class Exec>
class AnalyzerOn final : public Analyzer {
 public:
  AnalyzerOn(Exec const& exec, SceneDescription const& scene, DaqResponse const& response)
      : exec_(exec),
        channels_(scene.channels()),
        response_(response),
        pipeline_(exec, Scene<Exec>(exec, scene), response),
        likelihood_(exec, response, channels_) {}

  Histograms histograms(Light const& light, Binning const& binning, RunOptions const& options) override {
    HistogramAccumulator<Exec> accumulator(exec_, channels_, binning);
    // Mapping the result's memory takes as long as a GPU needs for the events, so it runs beside them.
    std::size_t const size = channels_ * binning.bins();
    auto storage = std::async(is_gpu<Exec> && size > 1 << 20 ? std::launch::async : std::launch::deferred,
                              [size] { return std::vector<std::uint32_t>(size); });
    std::uint64_t const events = feed(accumulator, light, options);
    return accumulator.result(exec_, events, options.daq_copies, storage.get());
  }

  Neighbours neighbours(Light const& light, Observation const& observed, NeighbourOptions const& bins,
                        RunOptions const& options) override {
    return fill(NeighbourAccumulator<Exec>(exec_, channels_, observed, bins), light, options);
  }

  Moments moments(Light const& light, Window const& window, RunOptions const& options) override {
    return fill(MomentAccumulator<Exec>(exec_, channels_, window), light, options);
  }

  KernelSums kernel_sums(Light const& light, Observation const& observed, Moments const& moments,
                         RunOptions const& options) override {
    if (moments.occupancy.hits.size() != channels_)
      throw InputError("the moments are those of another detector");
    return fill(KernelAccumulator<Exec>(exec_, observed, moments), light, options);
  }

  HypothesisLight simulate_hypothesis(Light const& light, TransportOptions const& options) override {
    std::uint64_t const events = events_in(light);
    likelihood_.clear();
    FateCounts const fates = for_each_batch_of_hits(
        light, options, [&](Array<Hit const, Exec> const& hits) { likelihood_.add(exec_, hits); });
    return {likelihood_.finish(exec_, events), fates.total()};
  }

  std::vector<Estimate> likelihood(Observation const& observed, std::vector<Variation> const& variations,
                                   bool use_charge) override {
    return likelihood_.evaluate(exec_, observed, variations, use_charge);
  }

  MapPart map(MapRequest const& request, std::uint64_t seed) override {
    request.validate(channels_);
    MapPart whole{request.first_voxel, request.voxels_to_make(), {}, {}};
    std::size_t const cells = whole.voxels * channels_;
    // A system that overcommits would grant more than it has, and kill the process much later.
    if (cells * (request.time_bins + 1) > host_memory_bytes() / sizeof(std::uint32_t)) throw std::bad_alloc();
    reserve_large(whole.hits, cells);
    reserve_large(whole.counts, cells * request.time_bins);
    map_in_parts(request, seed, [&](std::uint64_t, Counts const& hits, Counts const& counts) {
      download_large(exec_, hits, whole.hits, whole.hits.size());
      download_large(exec_, counts, whole.counts, whole.counts.size());
    });
    return whole;
  }

  void map(MapRequest const& request, std::uint64_t seed,
           std::function<void(MapPart const&)> const& take) override {
    request.validate(channels_);
    MapPart part;
    map_in_parts(request, seed, [&](std::uint64_t first_voxel, Counts const& hits, Counts const& counts) {
      part.first_voxel = first_voxel;
      part.voxels = hits.size() / channels_;
      download_large(exec_, hits, part.hits);
      download_large(exec_, counts, part.counts);
      take(part);
    });
  }

  DaqResponse const& response() const override { return response_; }
  std::uint32_t channels() const override { return channels_; }
  Boxd bounds() const override { return pipeline_.scene().geometry().bounds(); }
  std::uint32_t medium_at(Vec3d point) const override { return pipeline_.scene().medium_at(exec_, point); }

 private:
  using Counts = Array<std::uint32_t, Exec>;

  /// Calls take(first voxel, hits, counts) for each part.
  void map_in_parts(MapRequest const& request, std::uint64_t seed,
                    std::function<void(std::uint64_t, Counts const&, Counts const&)> const& take) {
    if (request.voxels_to_make() == 0) return;
    std::uint64_t const end = request.first_voxel + request.voxels_to_make();
    std::uint64_t const photons_at_once = is_gpu<Exec> ? 1 << 28 : 1 << 22;
    std::uint64_t const at_once =
        clamp<std::uint64_t>(std::min((1 << 24) / (std::uint64_t{channels_} * request.time_bins),
                                      photons_at_once / request.photons),
                             1, end - request.first_voxel);
    auto const totals = allocate<std::uint32_t>(exec_, "kodet::map::hits", at_once * channels_);
    auto const counts =
        allocate<std::uint32_t>(exec_, "kodet::map::counts", totals.size() * request.time_bins);
    for (std::uint64_t first = request.first_voxel; first < end; first += at_once) {
      std::uint64_t const voxels = std::min(at_once, end - first);
      FlashEvents light{request.flash, request.photons, voxels, first};
      light.flash.time = 0;
      for (std::uint64_t i = 0; i < voxels; ++i) light.positions.push_back(request.centre_of(first + i));
      Kokkos::deep_copy(exec_, totals, 0);
      Kokkos::deep_copy(exec_, counts, 0);
      for_each_batch_of_hits(light, {seed}, [&](Array<Hit const, Exec> const& hits) {
        Kokkos::parallel_for("kodet::map::count", Range<Exec>(exec_, 0, hits.size()),
                             CountMapHits{hits.data(),
                                          static_cast<std::uint32_t>(first),
                                          channels_,
                                          request.time_bins,
                                          {0, request.longest_time},
                                          totals.data(),
                                          counts.data()});
      });
      take(first, slice(totals, 0, voxels * channels_),
           slice(counts, 0, voxels * channels_ * request.time_bins));
    }
  }

  template <class Accumulator>
  std::uint64_t feed(Accumulator& accumulator, Light const& light, RunOptions const& options) {
    std::uint64_t const events = events_in(light);
    require_trials(events, options.daq_copies);
    typename Pipeline<Exec>::Observer observer;
    observer.on_end = [](Array<Photon const, Exec> const&, Tally<Exec> const&) { StopCheck::poll(); };
    observer.on_readouts = [&](Array<Readout const, Exec> const& readouts) {
      StopCheck::poll();
      accumulator.add(exec_, readouts);
    };
    pipeline_.run(light, options, observer);
    return events;
  }

  template <class Accumulator>
  auto fill(Accumulator accumulator, Light const& light, RunOptions const& options) {
    return accumulator.result(exec_, feed(accumulator, light, options), options.daq_copies);
  }

  FateCounts for_each_batch_of_hits(Light const& light, TransportOptions const& options,
                                    std::function<void(Array<Hit const, Exec> const&)> const& take) {
    typename Pipeline<Exec>::Observer observer;
    observer.on_end = [&](Array<Photon const, Exec> const&, Tally<Exec> const& tally) {
      StopCheck::poll();
      take(tally.hits);
    };
    return pipeline_.run(light, {options, 0}, observer);
  }

  Exec exec_;
  std::uint32_t channels_;
  DaqResponse response_;
  Pipeline<Exec> pipeline_;
  Likelihood<Exec> likelihood_;
};

}  // namespace

std::unique_ptr<Analyzer> Analyzer::create(Backend backend, SceneDescription const& scene,
                                           DaqResponse const& response) {
  return with_backend(backend, [&](auto const& exec) -> std::unique_ptr<Analyzer> {
    return std::make_unique<AnalyzerOn<std::decay_t<decltype(exec)>>>(exec, scene, response);
  });
}

}  // namespace kodet
