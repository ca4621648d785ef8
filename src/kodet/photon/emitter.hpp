#pragma once

#include <kodet/photon/particle_light.hpp>
#include <kodet/photon/scene.hpp>

namespace kodet {

/// The same steps in each of several events.
struct Repeats {
  std::uint32_t first_event = 0;
  std::uint32_t events = 1;
  std::uint64_t photons = 0;  ///< Exactly so many in each event, in place of the physical number.
};

/// What a step is expected to give.
struct StepYield {
  float cherenkov_share;
  std::uint32_t medium;
};

/// Makes Cherenkov and scintillation photons from steps, in the memory of `Exec`: load the steps, then
/// emit their photons in batches. Reusing one emitter reuses its memory.
template <class Exec>
class Emitter {
 public:
  /// Draws how many photons the steps make, and returns that; it waits for `exec`. `first_step` is the
  /// number in the run of the first of them. The steps and the scene must outlive the calls to emit().
  std::uint64_t load(Exec const& exec, Scene<Exec> const& scene, Array<ParticleStep const, Exec> const& steps,
                     WavelengthRange cherenkov, std::uint64_t seed, std::uint64_t first_step = 0,
                     std::optional<Repeats> const& repeats = {});

  /// Enqueues the filling of `photons` with the loaded photons from `first` on, which are ordered by step
  /// or by event. `first_photon` is the number in the run of the first one, as in TransportOptions.
  void emit(Exec const& exec, std::uint64_t first, std::uint64_t first_photon,
            Array<Photon, Exec> const& photons) const;

 private:
  optics::Optics optics_{};
  std::uint64_t seed_ = 0;
  std::uint64_t photons_ = 0;
  std::optional<Repeats> repeats_;
  Array<ParticleStep const, Exec> steps_;
  Array<Radiator, Exec> radiators_;
  Array<StepYield, Exec> yields_;
  Array<std::uint64_t, Exec> means_;    ///< Running sums, in fixed point.
  Array<std::uint64_t, Exec> offsets_;  ///< Of each step's photons, or each event's.
};

}  // namespace kodet
