#include <kodet/daq/run_description.hpp>

namespace kodet {

Light events_from(Source const& source, std::uint64_t photons, std::uint64_t events) {
  if (auto const* flash = std::get_if<Flash>(&source)) return FlashEvents{*flash, photons, events};
  return TrackEvents{std::get<Track>(source), photons, events};
}

}  // namespace kodet
