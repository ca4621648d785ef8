#include <kodet/backends/large_download.hpp>
#include <kodet/core/stop.hpp>
#include <kodet/daq/pipeline.hpp>
#include <kodet/daq/simulator.hpp>

namespace kodet {

using Taker = std::function<void(ResidentResults const&)>;

class Simulator::Engine {
 public:
  virtual ~Engine() = default;
  virtual std::uint64_t count(ParticleLight const& light, std::uint64_t seed) = 0;
  virtual std::size_t scene_bytes() const = 0;
  virtual FateCounts run(Light const& light, SimulationOptions const& options, Taker const& take) = 0;
  /// Adds the part's arrays to those of `copy`, or puts them in their place.
  virtual void to_host(ResidentResults const& part, Results& copy, bool add) const = 0;
};

namespace {

template <class View>
auto span_of(View const& view) {
  return std::span(view.data(), view.size());
}

/// Counts the readouts that have a pulse, and as a scan lists them.
struct KeepPulsed {
  using value_type = std::int64_t;
  Readout const* all;
  Readout* kept;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& count, bool final = false) const {
    if (all[i].count == 0) return;
    if (final) kept[count] = all[i];
    ++count;
  }
};

template <class Exec>
class EngineOn final : public Simulator::Engine {
 public:
  EngineOn(Exec const& exec, SceneDescription const& scene, DaqResponse const& response)
      : exec_(exec), copying_(another_stream(exec)), pipeline_(exec, Scene<Exec>(exec, scene), response) {}

  std::uint64_t count(ParticleLight const& light, std::uint64_t seed) override {
    return pipeline_.count(light, seed);
  }

  std::size_t scene_bytes() const override { return pipeline_.scene().bytes(); }

  FateCounts run(Light const& light, SimulationOptions const& options, Taker const& take) override {
    std::uint64_t tracks_left = options.tracks;
    // Parts are held back until the next batch is under way, so that a GPU does not wait for their taker.
    std::vector<ResidentResults> held;
    auto const hold = [&](ResidentResults const& part) {
      exec_.fence();
      held.push_back(part);
      StopCheck::poll();
    };
    typename Pipeline<Exec>::Observer observer;
    observer.before_reuse = [&] {
      for (ResidentResults const& part : held) take(part);
      held.clear();
    };
    observer.on_start = [&](Array<Photon const, Exec> const& photons, TransportOptions const& transport) {
      std::size_t const count = std::min<std::uint64_t>(tracks_left, photons.size());
      tracks_left -= count;
      trace(slice(photons, 0, count), transport, take);
    };
    observer.on_end = [&](Array<Photon const, Exec> const& photons, Tally<Exec> const& tally) {
      ResidentResults part{tally.fates};
      if (options.keep_hits) part.hits = span_of(tally.hits);
      if (options.keep_photons)
        part.photons = span_of(selector_.select(exec_, photons, *options.keep_photons));
      hold(part);
    };
    observer.on_readouts = [&](Array<Readout const, Exec> const& readouts) {
      hold({.readouts = span_of(pulsed(readouts))});
    };
    return pipeline_.run(light, options, observer);
  }

  void to_host(ResidentResults const& part, Results& copy, bool add) const override {
    auto const fetch = [add](auto const& exec, auto values, auto& vector) {
      download_large(exec, values, vector, add ? vector.size() : 0);
    };
    fetch(copying_, part.hits, copy.hits);
    fetch(copying_, part.readouts, copy.readouts);
    fetch(copying_, part.photons, copy.photons);
    fetch(Kokkos::OpenMP(), part.track_sizes, copy.track_sizes);
    fetch(copying_, part.track_points, copy.track_points);
  }

 private:
  /// Weighted hits may make no pulse.
  Array<Readout const, Exec> pulsed(Array<Readout const, Exec> const& readouts) {
    Range<Exec> const all(exec_, 0, readouts.size());
    std::int64_t count = 0;
    Kokkos::parallel_reduce("kodet::simulator::count_pulsed", all, KeepPulsed{readouts.data(), nullptr},
                            count);
    if (static_cast<std::size_t>(count) == readouts.size()) return readouts;
    auto const kept = reserve<Readout>(exec_, pulsed_, "kodet::simulator::readouts", count);
    Kokkos::parallel_scan("kodet::simulator::keep_pulsed", all, KeepPulsed{readouts.data(), kept.data()});
    return kept;
  }

  void trace(Array<Photon const, Exec> const& photons, TransportOptions options, Taker const& take) {
    // Few at a time, since each may take max_steps.
    std::size_t const at_once = std::max<std::size_t>((1 << 25) / (std::size_t{options.max_steps} + 1), 1);
    for (std::size_t first = 0; first < photons.size(); first += at_once, options.first_photon += at_once) {
      auto const tracks =
          transport_.tracks(exec_, pipeline_.scene(),
                            slice(photons, first, std::min(first + at_once, photons.size())), options);
      auto const offsets = download(exec_, tracks.offsets);
      std::vector<std::uint64_t> sizes;
      for (std::size_t i = 1; i < offsets.size(); ++i) sizes.push_back(offsets[i] - offsets[i - 1]);
      take({.track_sizes = sizes, .track_points = span_of(tracks.points)});
      StopCheck::poll();
    }
  }

  Exec exec_, copying_;
  Pipeline<Exec> pipeline_;
  Transport<Exec> transport_;
  Selector<Exec> selector_;
  Array<Readout, Exec> pulsed_;
};

}  // namespace

Simulator::Simulator(Backend backend, SceneDescription const& scene, DaqResponse const& response)
    : engine_(with_backend(backend, [&](auto const& exec) -> std::unique_ptr<Engine> {
        return std::make_unique<EngineOn<std::decay_t<decltype(exec)>>>(exec, scene, response);
      })) {}

Simulator::~Simulator() = default;

std::uint64_t Simulator::count(ParticleLight const& light, std::uint64_t seed) {
  return engine_->count(light, seed);
}

std::size_t Simulator::scene_bytes() const { return engine_->scene_bytes(); }

FateCounts Simulator::run(Light const& light, SimulationOptions const& options,
                          std::function<void(Results const&)> const& take) {
  // Kept between batches, since mapping and clearing fresh memory takes longer than a GPU needs to fill it.
  Results readouts, others;
  return engine_->run(light, options, [&](ResidentResults const& part) {
    Results& copy = part.readouts.empty() ? others : readouts;
    copy.fates = part.fates;
    engine_->to_host(part, copy, false);
    take(copy);
  });
}

FateCounts Simulator::run_resident(Light const& light, SimulationOptions const& options, Taker const& take) {
  return engine_->run(light, options, take);
}

Results Simulator::run(Light const& light, SimulationOptions const& options) {
  Results whole;
  whole.fates =
      run_resident(light, options, [&](ResidentResults const& part) { engine_->to_host(part, whole, true); });
  return whole;
}

}  // namespace kodet
