#include <kodet/daq/pipeline.hpp>
#include <kodet/daq/simulator.hpp>

namespace kodet {

using Taker = std::function<void(Results const&)>;

class Simulator::Engine {
 public:
  virtual ~Engine() = default;
  virtual std::uint64_t count(ParticleLight const& light, std::uint64_t seed) = 0;
  virtual std::size_t scene_bytes() const = 0;
  virtual FateCounts run(Light const& light, SimulationOptions const& options, Taker const& take) = 0;
};

namespace {

template <class Exec>
class EngineOn final : public Simulator::Engine {
 public:
  EngineOn(Exec const& exec, SceneDescription const& scene, DaqResponse const& response)
      : exec_(exec), pipeline_(exec, Scene<Exec>(exec, scene), response) {}

  std::uint64_t count(ParticleLight const& light, std::uint64_t seed) override {
    return pipeline_.count(light, seed);
  }

  std::size_t scene_bytes() const override { return pipeline_.scene().bytes(); }

  FateCounts run(Light const& light, SimulationOptions const& options, Taker const& take) override {
    std::uint64_t tracks_left = options.tracks;
    // Kept between batches: mapping fresh memory takes longer than a GPU needs to fill it.
    Results ended, read_out;
    typename Pipeline<Exec>::Observer observer;
    observer.on_start = [&](Array<Photon const, Exec> const& photons, TransportOptions const& transport) {
      std::size_t const count = std::min<std::uint64_t>(tracks_left, photons.size());
      tracks_left -= count;
      trace(slice(photons, 0, count), transport, take);
    };
    observer.on_end = [&](Array<Photon const, Exec> const& photons, Tally<Exec> const& tally) {
      Results& part = ended;
      part.fates = tally.fates;
      if (options.keep_hits) download(exec_, tally.hits, part.hits);
      if (options.keep_photons)
        download(exec_, selector_.select(exec_, photons, *options.keep_photons), part.photons);
      take(part);
    };
    observer.on_readouts = [&](Array<Readout const, Exec> const& readouts) {
      Results& part = read_out;
      download(exec_, readouts, part.readouts);
      std::erase_if(part.readouts, [](Readout const& readout) { return readout.count == 0; });
      take(part);
    };
    return pipeline_.run(light, options, observer);
  }

 private:
  void trace(Array<Photon const, Exec> const& photons, TransportOptions options, Taker const& take) {
    // Few at a time, since each may take max_steps.
    std::size_t const at_once = std::max<std::size_t>((1 << 25) / (std::size_t{options.max_steps} + 1), 1);
    for (std::size_t first = 0; first < photons.size(); first += at_once, options.first_photon += at_once) {
      auto const tracks =
          transport_.tracks(exec_, pipeline_.scene(),
                            slice(photons, first, std::min(first + at_once, photons.size())), options);
      Results part;
      download(exec_, tracks.points, part.track_points);
      auto const offsets = download(exec_, tracks.offsets);
      for (std::size_t i = 1; i < offsets.size(); ++i)
        part.track_sizes.push_back(offsets[i] - offsets[i - 1]);
      take(part);
    }
  }

  Exec exec_;
  Pipeline<Exec> pipeline_;
  Transport<Exec> transport_;
  Selector<Exec> selector_;
};

template <class T>
void append(std::vector<T>& whole, std::vector<T> const& part) {
  whole.insert(whole.end(), part.begin(), part.end());
}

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

FateCounts Simulator::run(Light const& light, SimulationOptions const& options, Taker const& take) {
  return engine_->run(light, options, take);
}

Results Simulator::run(Light const& light, SimulationOptions const& options) {
  Results whole;
  whole.fates = run(light, options, [&](Results const& part) {
    append(whole.hits, part.hits);
    append(whole.readouts, part.readouts);
    append(whole.photons, part.photons);
    append(whole.track_sizes, part.track_sizes);
    append(whole.track_points, part.track_points);
  });
  return whole;
}

}  // namespace kodet
