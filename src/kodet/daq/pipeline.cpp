#include <algorithm>

#include <kodet/daq/pipeline.hpp>
#include <kodet/photon/source.hpp>

namespace kodet {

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
    if (light.events > max_events || light.first_event > max_events - light.events)
      throw InputError("events are numbered below 2^32");
    if (light.photons > max_run_photons / std::max<std::uint64_t>(light.first_event + light.events, 1)) {
      throw InputError("a run has at most 2^55 photons");
    }
    at_place("source", [&] { light.flash.validate(); });
    std::uint32_t const medium = pipeline_.scene_.medium_at(exec_, light.flash.position);
    std::size_t const batch = batch_size(1 << 24);
    transport_.first_photon = light.first_event * light.photons;
    for (std::uint64_t left = light.events * light.photons; left > 0;) {
      auto const photons = room_for(std::min<std::uint64_t>(left, batch));
      generate(exec_, light.flash, {transport_.seed, transport_.first_photon, light.photons}, photons,
               medium);
      start(photons);
      finish(photons);
      left -= photons.size();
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
    std::uint32_t event = 0;
    auto const stage_next = [&] {
      PhotonArrays const arrays = reader(batch);
      for (std::uint32_t const next : arrays.event) {
        if (next < event)
          throw InputError("a photon of event ", next, " comes after one of event ", event,
                           "; sort the photons by event");
        event = next;
      }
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

  FateCounts end() {
    if (daq_.copies > 0) report(pipeline_.daq_.read_out(exec_, {}, daq_));
    return fates_;
  }

 private:
  std::size_t batch_size(std::size_t best_on_gpu) const {
    if (batch_size_ > 0) return std::min<std::size_t>(batch_size_, max_batch_photons);
    if (!is_gpu<Exec>) return 1 << 20;
    if (pipeline_.photons_.size() >= best_on_gpu) return best_on_gpu;
    constexpr std::size_t bytes_per_photon = 512;  // with its hit, its readout and room to spare
    return clamp<std::size_t>(free_bytes(exec_) / bytes_per_photon, 1 << 14, best_on_gpu);
  }

  Array<Photon, Exec> room_for(std::size_t count) {
    return reserve<Photon>(exec_, pipeline_.photons_, "kodet::pipeline::photons", count);
  }

  void start(Array<Photon, Exec> const& photons) {
    if (observer_.on_start) observer_.on_start(photons, transport_);
    pipeline_.transport_.propagate(exec_, pipeline_.scene_, photons, transport_);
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
      report(pipeline_.daq_.add(exec_, slice(tally.hits, first, std::min(first + at_once, tally.hits.size())),
                                daq_));
    }
  }

  void report(Array<Readout const, Exec> const& readouts) const {
    if (observer_.on_readouts && readouts.size() > 0) observer_.on_readouts(readouts);
  }

  Pipeline& pipeline_;
  Exec const& exec_;
  Observer const& observer_;
  TransportOptions transport_;
  DaqOptions daq_;
  std::size_t batch_size_;
  FateCounts fates_;
};

template <class Exec>
FateCounts Pipeline<Exec>::run(Light const& light, RunOptions const& options, Observer const& observer) {
  ProfiledRegion const region("kodet::run");
  daq_.reset();
  Run run(*this, options, observer);
  std::visit(run, light);
  return run.end();
}

#define KODET_INSTANTIATE(Exec) template class Pipeline<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
