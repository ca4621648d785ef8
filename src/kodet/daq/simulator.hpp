#pragma once

#include <memory>

#include <kodet/backends/backend.hpp>
#include <kodet/daq/run_description.hpp>
#include <kodet/photon/photon.hpp>
#include <kodet/photon/scene_description.hpp>

namespace kodet {

struct SimulationOptions : RunOptions {
  bool keep_hits = true;
  std::optional<FlagFilter> keep_photons{};  ///< The final states of those that pass.
  std::uint64_t tracks = 0;                  ///< Every step of this many photons, the run's first.
};

/// What a run, or part of one, gave.
struct Results {
  FateCounts fates;
  std::vector<Hit> hits;
  std::vector<Readout> readouts;
  std::vector<Photon> photons;
  std::vector<std::uint64_t> track_sizes;  ///< The points of each track, its start included.
  std::vector<Photon> track_points;
};

/// Part of a run's results, in the back end's memory. Only the sizes of the tracks are on the host.
struct ResidentResults {
  FateCounts fates{};
  std::span<Hit const> hits{};
  std::span<Readout const> readouts{};
  std::span<Photon const> photons{};
  std::span<std::uint64_t const> track_sizes{};
  std::span<Photon const> track_points{};
};

/// Simulates from host data to host data, on a back end chosen at run time. Kokkos must be initialised
/// while it lives, but callers need not include it.
class Simulator {
 public:
  Simulator(Backend backend, SceneDescription const& scene, DaqResponse const& response = {});
  ~Simulator();
  Simulator(Simulator const&) = delete;
  Simulator& operator=(Simulator const&) = delete;

  /// The memory that the scene takes on the back end.
  std::size_t scene_bytes() const;

  /// See Pipeline::count.
  std::uint64_t count(ParticleLight const& light, std::uint64_t seed);

  Results run(Light const& light, SimulationOptions const& options = {});

  /// Hands the results to `take` in parts, so that memory stays bounded.
  FateCounts run(Light const& light, SimulationOptions const& options,
                 std::function<void(Results const&)> const& take);

  /// The same without the copy to the host. A part lasts until `take` returns, and is filled by work that is
  /// enqueued on the back end's default instance.
  FateCounts run_resident(Light const& light, SimulationOptions const& options,
                          std::function<void(ResidentResults const&)> const& take);

  class Engine;

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace kodet
