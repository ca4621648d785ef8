#include <kodet/core/error.hpp>
#include <kodet/daq/run_description.hpp>

namespace kodet {

void FlashEvents::validate_positions() const {
  if (!positions.empty() && positions.size() != events)
    throw InputError("there are ", events, " events but ", positions.size(), " positions");
}

FlashEvents FlashEvents::slice(std::uint64_t skipped, std::uint64_t count) const {
  validate_positions();
  FlashEvents part{flash, photons, count, first_event + skipped};
  if (!positions.empty())
    part.positions.assign(positions.data() + skipped, positions.data() + skipped + count);
  return part;
}

Light events_from(Source const& source, std::uint64_t photons, std::uint64_t events) {
  if (auto const* flash = std::get_if<Flash>(&source)) return FlashEvents{*flash, photons, events};
  return TrackEvents{std::get<Track>(source), photons, events};
}

std::uint64_t events_in(Light const& light) {
  if (auto const* flashes = std::get_if<FlashEvents>(&light)) return flashes->events;
  if (auto const* tracks = std::get_if<TrackEvents>(&light)) return tracks->events;
  if (auto const* resident = std::get_if<ResidentPhotons>(&light)) return resident->events;
  if (auto const* given = std::get_if<ParticleSteps>(&light)) {
    return given->steps.empty() ? 0
                                : std::uint64_t{1} + (given->steps.back().event - given->steps.front().event);
  }
  if (auto const* arrays = std::get_if<PhotonArrays>(&light)) {
    return arrays->event.empty() ? 1 : std::uint64_t{1} + (arrays->event.back() - arrays->event.front());
  }
  throw InputError("the events of a reader cannot be counted beforehand; give arrays or steps");
}

}  // namespace kodet
