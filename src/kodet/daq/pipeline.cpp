#include <algorithm>

#include <kodet/backends/out_of_memory.hpp>
#include <kodet/daq/pipeline.hpp>
#include <kodet/photon/source.hpp>

namespace kodet {
namespace {

constexpr std::size_t steps_at_once = 1 << 20;

void require_run_size(std::uint64_t first_event, std::uint64_t events, std::uint64_t photons) {
  if (events > max_events || first_event > max_events - events)
    throw InputError("events are numbered below 2^32");
  if (photons > max_run_photons / std::max<std::uint64_t>(first_event + events, 1))
    throw InputError("a run has at most 2^55 photons");
}

/// Refuses events that fall: a readout is complete only once its event is over.
struct EventOrder {
  char const* items;
  std::uint32_t latest = 0;

  void see(std::uint32_t event) {
    if (event < latest)
      throw InputError("event ", event, " comes after event ", latest, "; sort the ", items, " by event");
    latest = event;
  }
};

struct FindFall {
  std::uint32_t const* events;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& first) const {
    if (events[i + 1] < events[i]) first = kodet::min(first, i);
  }
};

/// The same for events in the memory of `Exec`.
template <class Exec>
void require_order(Exec const& exec, Array<std::uint32_t const, Exec> const& events) {
  if (events.size() < 2) return;
  std::int64_t fall = 0;
  Kokkos::parallel_reduce("kodet::pipeline::event_order", Range<Exec>(exec, 0, events.size() - 1),
                          FindFall{events.data()}, Kokkos::Min<std::int64_t>(fall));
  if (static_cast<std::size_t>(fall) >= events.size()) return;
  EventOrder order{"photons"};
  for (std::uint32_t const event : download(exec, slice(events, fall, fall + 2))) order.see(event);
}

}  // namespace

template <class Exec>
class Pipeline<Exec>::Run {
 public:
  Run(Pipeline& pipeline, RunOptions const& options, Observer const& observer)
      : pipeline_(pipeline),
        exec_(pipeline.exec_),
        observer_(observer),
        transport_(options.transport),
        daq_{options.transport.seed, options.daq_copies},
        batch_size_(options.batch_size) {}

  void operator()(FlashEvents const& light) {
    require_run_size(light.first_event, light.events, light.photons);
    at_place("source", [&] { light.flash.validate(); });
    light.validate_positions();
    auto const positions = upload(exec_, "kodet::pipeline::positions", light.positions);
    std::uint32_t const medium =
        light.positions.empty() ? pipeline_.scene_.medium_at(exec_, light.flash.position) : unknown_medium;
    transport_.first_photon = light.first_event * light.photons;
    in_batches(light.events * light.photons, [&](std::uint64_t, Array<Photon, Exec> const& photons) {
      generate(exec_, light.flash, {transport_.seed, transport_.first_photon, light.photons}, photons,
               medium);
      if (positions.size() > 0)
        place_events(exec_, positions, static_cast<std::uint32_t>(light.first_event), photons);
    });
  }

  void operator()(TrackEvents const& light) {
    require_run_size(light.first_event, light.events, light.photons);
    auto const steps =
        upload(exec_, "kodet::pipeline::steps", at_place("source", [&] { return light.track.steps(); }));
    for (std::uint64_t event = 0; event < light.events; event += steps_at_once) {
      Repeats const repeats{
          static_cast<std::uint32_t>(light.first_event + event),
          static_cast<std::uint32_t>(std::min<std::uint64_t>(steps_at_once, light.events - event)),
          light.photons};
      emit(pipeline_.emitter_.load(exec_, pipeline_.scene_, steps, light.track.cherenkov, transport_.seed, 0,
                                   repeats));
    }
  }

  void operator()(ParticleSteps const& light) {
    std::span<ParticleStep const> left = light.steps;
    (*this)(StepReader{[&](std::size_t wanted) {
                         std::size_t const count = std::min(wanted, left.size());
                         return std::exchange(left, left.subspan(count)).first(count);
                       },
                       light.cherenkov, light.first_step});
  }

  void operator()(StepReader const& light) {
    EventOrder order{"steps"};
    std::uint64_t first = light.first_step;
    for (auto part = light.read(steps_at_once); !part.empty(); part = light.read(steps_at_once)) {
      for (ParticleStep const& step : part) order.see(step.event);
      auto const steps =
          reserve<ParticleStep>(exec_, pipeline_.steps_, "kodet::pipeline::steps", part.size());
      Kokkos::deep_copy(exec_, steps, HostSpan<ParticleStep const>(part.data(), part.size()));
      emit(pipeline_.emitter_.load(exec_, pipeline_.scene_, steps, light.cherenkov, transport_.seed, first));
      first += part.size();
    }
  }

  void operator()(PhotonArrays const& arrays) {
    arrays.validate();
    std::size_t given = 0;
    (*this)(PhotonReader([&](std::size_t wanted) {
      std::size_t const count = std::min(wanted, arrays.size() - given);
      return arrays.slice(std::exchange(given, given + count), count);
    }));
  }

  void operator()(PhotonReader const& reader) {
    // Smaller batches, so that the host stages one while the device works on another.
    std::size_t const batch = batch_size(1 << 21);
    EventOrder order{"photons"};
    auto const stage_next = [&] {
      PhotonArrays const arrays = reader(batch);
      for (std::uint32_t const event : arrays.event) order.see(event);
      if (arrays.size() > 0) pipeline_.upload_.stage(exec_, arrays);
      return arrays.size();
    };
    for (std::size_t staged = stage_next(); staged > 0;) {
      auto const photons = room_for(staged);
      pipeline_.upload_.unpack(exec_, photons);
      start(photons);
      staged = stage_next();
      finish(photons);
    }
  }

  void operator()(ResidentPhotons const& light) {
    PhotonArrays const& arrays = light.arrays;
    arrays.validate();
    require_order(exec_, Array<std::uint32_t const, Exec>(arrays.event.data(), arrays.event.size()));
    in_batches(arrays.size(), [&](std::uint64_t done, Array<Photon, Exec> const& photons) {
      unpack_resident(exec_, arrays.slice(done, photons.size()), photons);
    });
  }

  FateCounts end() {
    release();
    if (daq_.copies > 0) report(pipeline_.daq_.read_out(exec_, {}, daq_));
    release();
    return fates_;
  }

  template <class Particles>
  std::uint64_t count(Particles const& light) {
    counting_ = true;
    (*this)(light);
    return transport_.first_photon;
  }

 private:
  std::size_t batch_size(std::size_t best_on_gpu) const {
    if (batch_size_ > 0) return std::min<std::size_t>(batch_size_, max_batch_photons);
    if (!is_gpu<Exec>) return 1 << 20;
    if (pipeline_.photons_.size() >= best_on_gpu) return best_on_gpu;
    constexpr std::size_t bytes_per_photon = 512;  // with its hit, its readout and room to spare
    return clamp<std::size_t>(free_device_bytes(exec_) / bytes_per_photon, 1 << 14, best_on_gpu);
  }

  Array<Photon, Exec> room_for(std::size_t count) {
    return reserve<Photon>(exec_, pipeline_.photons_, "kodet::pipeline::photons", count);
  }

  /// fill(how many came before, photons) makes each batch.
  template <class Fill>
  void in_batches(std::uint64_t count, Fill const& fill) {
    std::size_t const batch =
        count <= pipeline_.photons_.size() && batch_size_ == 0 ? count : batch_size(1 << 24);
    for (std::uint64_t done = 0; done < count; done += batch) {
      auto const photons = room_for(std::min<std::uint64_t>(count - done, batch));
      fill(done, photons);
      start(photons);
      finish(photons);
    }
  }

  void emit(std::uint64_t loaded) {
    if (counting_) {
      transport_.first_photon += loaded;
      return;
    }
    in_batches(loaded, [&](std::uint64_t done, Array<Photon, Exec> const& photons) {
      pipeline_.emitter_.emit(exec_, done, transport_.first_photon, photons);
    });
  }

  void start(Array<Photon, Exec> const& photons) {
    if (observer_.on_start) observer_.on_start(photons, transport_);
    pipeline_.transport_.propagate(exec_, pipeline_.scene_, photons, transport_);
    release();
  }

  void finish(Array<Photon, Exec> const& photons) {
    Tally<Exec> const tally = pipeline_.selector_.tally(exec_, photons, transport_.first_photon);
    if (tally.first_invalid) {
      throw InputError(
          "photon ", *tally.first_invalid,
          " (counted from 0) needs finite values, a direction, a wavelength above 0 and a weight from 0 to ",
          max_weight);
    }
    fates_ += tally.fates;
    transport_.first_photon += photons.size();
    if (observer_.on_end) observer_.on_end(photons, tally);
    if (daq_.copies == 0) return;

    // Many copies would otherwise multiply a batch's memory.
    std::size_t const at_once = std::max<std::size_t>(
        std::max<std::size_t>(photons.size(), 1 << 22) / daq_.copies, pipeline_.scene_.channels());
    for (std::size_t first = 0; first < tally.hits.size(); first += at_once) {
      if (first > 0) release();
      report(pipeline_.daq_.add(exec_, slice(tally.hits, first, std::min(first + at_once, tally.hits.size())),
                                daq_));
    }
  }

  void report(Array<Readout const, Exec> const& readouts) const {
    if (observer_.on_readouts && readouts.size() > 0) observer_.on_readouts(readouts);
  }

  void release() const {
    if (observer_.before_reuse) observer_.before_reuse();
  }

  Pipeline& pipeline_;
  Exec const& exec_;
  Observer const& observer_;
  TransportOptions transport_;
  DaqOptions daq_;
  std::size_t batch_size_;
  FateCounts fates_;
  bool counting_ = false;
};

template <class Exec>
FateCounts Pipeline<Exec>::run(Light const& light, RunOptions const& options, Observer const& observer) {
  ProfiledRegion const region("kodet::run");
  daq_.reset();
  return with_memory_advice(exec_, "choose a smaller batch size, or fewer tracks or DAQ copies", [&] {
    Run run(*this, options, observer);
    std::visit(run, light);
    return run.end();
  });
}

template <class Exec>
std::uint64_t Pipeline<Exec>::count(ParticleLight const& light, std::uint64_t seed) {
  Observer const nobody;
  Run run(*this, {{seed}}, nobody);
  return std::visit([&](auto const& particles) { return run.count(particles); }, light);
}

#define KODET_INSTANTIATE(Exec) template class Pipeline<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
