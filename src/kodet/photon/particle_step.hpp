#pragma once

#include <kodet/photon/photon.hpp>

namespace kodet {

/// A straight piece of a particle's path, as a Geant4 stepping action has it.
struct alignas(16) ParticleStep {
  Vec3d start;
  Vec3f displacement;  ///< From the start to the end.
  float time = 0;      ///< At the start.
  float beta = 1;      ///< The mean speed over c. With 0, all light comes at `time`.
  float charge = 0;    ///< In units of e; it sets the Cherenkov light.
  float energy = 0;    ///< Deposited, in MeV; it sets the scintillation.
  std::uint32_t event = 0;
  std::uint16_t medium = unknown_medium;  ///< By default, the material at the step's middle.
};

/// Where Cherenkov light is made, in nm. By default that is the range of the material's index table, or
/// 300 to 700 nm for a constant index.
struct WavelengthRange {
  float shortest = 0;
  float longest = 0;

  KODET_FUNCTION bool given() const { return longest != 0; }
};

/// No step may be expected to make more photons.
inline constexpr double max_step_photons = 1e10;

}  // namespace kodet
