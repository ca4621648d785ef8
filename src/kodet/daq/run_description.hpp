#pragma once

#include <functional>
#include <variant>

#include <kodet/daq/response.hpp>
#include <kodet/photon/photon_arrays.hpp>
#include <kodet/photon/source_description.hpp>
#include <kodet/photon/transport_options.hpp>

namespace kodet {

inline constexpr std::uint64_t max_events = std::uint64_t{1} << 32;

/// Events from one flash, numbered from `first_event`.
struct FlashEvents {
  Flash flash;
  std::uint64_t photons = 0;  ///< In each event.
  std::uint64_t events = 1;
  std::uint64_t first_event = 0;
  std::vector<Vec3d> positions{};  ///< If given, one for each event, in place of the flash's own.

  void validate_positions() const;
  /// So many of the events, after `skipped` others.
  FlashEvents slice(std::uint64_t skipped, std::uint64_t count) const;
};

struct TrackEvents {
  Track track;
  std::uint64_t photons = 0;  ///< Exactly so many in each event; with 0, as many as the physics gives.
  std::uint64_t events = 1;
  std::uint64_t first_event = 0;
};

/// Particles' steps, whose light is made on the back end.
struct ParticleSteps {
  std::span<ParticleStep const> steps;
  WavelengthRange cherenkov{};
  std::uint64_t first_step = 0;  ///< The number in the run of the first of them.
};

struct StepReader {
  /// Gives the next steps, at most as many as asked for and none at the end.
  std::function<std::span<ParticleStep const>(std::size_t)> read;
  WavelengthRange cherenkov{};
  std::uint64_t first_step = 0;
};

/// Light whose photons the physics counts.
using ParticleLight = std::variant<TrackEvents, ParticleSteps, StepReader>;

/// Gives the next photons, at most as many as asked for and none at the end. What it gave must stay
/// valid until it has been called twice more.
using PhotonReader = std::function<PhotonArrays(std::size_t)>;

/// Photons whose arrays are in the back end's memory already, such as a GPU's.
struct ResidentPhotons {
  PhotonArrays arrays;
  std::uint64_t events = 1;  ///< From the first photon's to the last one's.
};

/// Where a run's photons come from. Their events must not fall.
using Light = std::variant<FlashEvents, TrackEvents, ParticleSteps, StepReader, PhotonArrays, PhotonReader,
                           ResidentPhotons>;

Light events_from(Source const& source, std::uint64_t photons, std::uint64_t events);

/// For arrays and steps, those from the first one's event to the last one's. Throws InputError for a reader.
std::uint64_t events_in(Light const& light);

struct RunOptions {
  TransportOptions transport{};  ///< Its seed serves the source and the DAQ too.
  std::uint32_t daq_copies = 1;  ///< 0 leaves the DAQ out.
  std::size_t batch_size = 0;    ///< Photons at a time; 0 chooses. It changes no result.
};

}  // namespace kodet
