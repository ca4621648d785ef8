#include <algorithm>
#include <utility>

#include <kodet/core/error.hpp>
#include <kodet/core/turns.hpp>
#include <kodet/daq/shared_run.hpp>

namespace kodet {
namespace {

using Steps = std::span<ParticleStep const>;

std::uint32_t event_of(Steps steps, std::size_t i) { return steps[i].event; }
std::uint32_t event_of(PhotonArrays const& photons, std::size_t i) {
  return photons.event.empty() ? 0 : photons.event[i];
}
Steps part_of(Steps steps, std::size_t first, std::size_t count) { return steps.subspan(first, count); }
PhotonArrays part_of(PhotonArrays const& photons, std::size_t first, std::size_t count) {
  return photons.slice(first, count);
}

/// Cuts a stream of steps or photons into pieces that end where the event rises.
template <class Records>
class Cutter {
 public:
  using Reader = std::function<Records(std::size_t)>;

  /// The stream is `first`, and then what `rest` gives.
  Cutter(Records first, Reader const& rest) : held_(first), rest_(rest) {}

  std::uint64_t given() const { return given_; }

  /// Begins a piece of at least `records`; false at the stream's end.
  bool begin(std::uint64_t records) {
    end_ = given_ + records;
    return refill(1 << 20);
  }

  Records read(std::size_t wanted) {
    if (!refill(wanted)) return {};
    std::size_t const most = std::min(wanted, held_.size());
    std::size_t count = std::min<std::uint64_t>(most, end_ - std::min(end_, given_));
    if (count > 0) latest_ = event_of(held_, count - 1);
    // An event that falls stays inside a piece, where the pipeline refuses it.
    for (; count < most && event_of(held_, count) <= latest_; ++count) latest_ = event_of(held_, count);
    given_ += count;
    return part_of(std::exchange(held_, part_of(held_, count, held_.size() - count)), 0, count);
  }

 private:
  bool refill(std::size_t wanted) {
    if (held_.size() == 0 && rest_ && !ended_) held_ = rest_(wanted);
    ended_ = held_.size() == 0;
    return !ended_;
  }

  Records held_;
  Reader const& rest_;
  std::uint64_t given_ = 0, end_ = 0;
  std::uint32_t latest_ = 0;
  bool ended_ = false;
};

auto const members = [](auto& part) {
  return std::tie(part.fates, part.hits, part.readouts, part.photons, part.track_sizes, part.track_points);
};

/// A photon's random numbers follow from its number in the run. So every rank walks through all the light,
/// and counts the photons of the pieces that are not its own.
class SharedRun {
 public:
  SharedRun(Ranks& ranks, Simulator& simulator, SimulationOptions const& options,
            std::function<void(Results const&)> const& take)
      : ranks_(ranks), simulator_(simulator), options_(options), turns_(ranks, take, members) {}

  void operator()(FlashEvents const& light) {
    if (light.events == 0) return take_turn(light, [] { return 0; });
    for (std::uint64_t done = 0, events = 0; done < light.events; done += events) {
      events = std::min(next_size(done), light.events - done);
      take_turn(light.slice(done, events), [&] { return events * light.photons; });
    }
  }

  void operator()(TrackEvents const& light) {
    for (std::uint64_t done = 0, events = 0; done < light.events; done += events) {
      events = std::min(next_size(done), light.events - done);
      take_turn_counting(TrackEvents{light.track, light.photons, events, light.first_event + done});
    }
  }

  void operator()(ParticleSteps const& light) {
    share_steps(light.steps, {{}, light.cherenkov, light.first_step});
  }
  void operator()(StepReader const& light) { share_steps({}, light); }

  void operator()(PhotonArrays const& light) {
    light.validate();
    share_photons(light, {});
  }
  void operator()(PhotonReader const& light) { share_photons({}, light); }

  void operator()(ResidentPhotons const&) {
    throw InputError("photons in a back end's memory cannot be shared among ranks; give host arrays");
  }

  FateCounts const& own_fates() const { return own_fates_; }

 private:
  void share_steps(Steps first, StepReader const& light) {
    for (Cutter<Steps> cutter(first, light.read); cutter.begin(next_size(cutter.given()));) {
      take_turn_counting(StepReader{[&](std::size_t wanted) { return cutter.read(wanted); }, light.cherenkov,
                                    light.first_step + cutter.given()});
    }
  }

  void share_photons(PhotonArrays const& first, PhotonReader const& rest) {
    for (Cutter<PhotonArrays> cutter(first, rest); cutter.begin(next_size(cutter.given()));) {
      take_turn(PhotonReader([&](std::size_t wanted) { return cutter.read(wanted); }), [&] {
        while (cutter.read(1 << 20).size() > 0) ranks_.check();
        return cutter.given() - photons_;
      });
    }
  }

  /// The events or records for the next piece, after `done` of them. Pieces grow with the run, whose length
  /// may be unknown, so that the last ones leave the other ranks little to wait for.
  std::uint64_t next_size(std::uint64_t done) const {
    if (photons_ == 0) return done + 1;
    std::uint64_t const largest = options_.batch_size > 0 ? options_.batch_size : 1 << 23;
    std::uint64_t const photons =
        std::min(std::max<std::uint64_t>(photons_ / 16 / ranks_.size(), 1 << 16), largest);
    double const size =
        static_cast<double>(done) * static_cast<double>(photons) / static_cast<double>(photons_);
    return static_cast<std::uint64_t>(std::clamp(size, 1.0, static_cast<double>(done)));
  }

  template <class Particles>
  void take_turn_counting(Particles const& piece) {
    take_turn(piece, [&] { return simulator_.count(piece, options_.transport.seed); });
  }

  /// skip() passes over the piece, and returns the number of its photons.
  void take_turn(Light const& piece, std::function<std::uint64_t()> const& skip) {
    FateCounts fates;
    bool const own = turns_.next([&](auto const& give) {
      SimulationOptions options = options_;
      options.transport.first_photon += photons_;
      options.tracks -= std::min(options.tracks, photons_);
      fates = simulator_.run(piece, options, give);
    });
    own_fates_ += fates;
    photons_ += own ? fates.total() : skip();
  }

  Ranks& ranks_;
  Simulator& simulator_;
  SimulationOptions const& options_;
  Turns<Results, decltype(members)> turns_;
  std::uint64_t photons_ = 0;  ///< In the pieces so far, whoever ran them.
  FateCounts own_fates_;
};

}  // namespace

FateCounts simulate(Ranks& ranks, Simulator& simulator, Light const& light, SimulationOptions const& options,
                    std::function<void(Results const&)> const& take) {
  if (ranks.size() == 1) return simulator.run(light, options, take);
  FateCounts fates;
  ranks.together([&] {
    SharedRun run(ranks, simulator, options, take);
    std::visit(run, light);
    fates = ranks.sum(run.own_fates());
  });
  return fates;
}

}  // namespace kodet
