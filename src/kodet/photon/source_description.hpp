#pragma once

#include <optional>
#include <variant>
#include <vector>

#include <kodet/photon/particle_step.hpp>

namespace kodet {

/// Light from one point at one time.
struct Flash {
  Vec3d position{};
  float time = 0;
  float shortest_wavelength = 0;  ///< Wavelengths are uniform between these two.
  float longest_wavelength = 0;
  std::optional<Vec3f> direction{};  ///< That of a beam; isotropic without it.
  std::optional<Vec3f>
      polarization{};  ///< Its part across each photon's direction counts; random without it.

  void validate() const;
};

inline constexpr std::size_t max_track_steps = 20000;

/// A charged particle on a straight line at constant speed.
struct Track {
  Vec3d position{};  ///< Its start.
  float time = 0;
  Vec3f direction{0, 0, 1};
  double length = 0;
  float beta = 1;
  float charge = 1;
  float energy_loss = 0;  ///< In MeV/mm; only scintillation needs it.
  WavelengthRange cherenkov{};

  void validate() const;

  /// Steps of 1 mm, or max_track_steps equal ones; each shines as the material at its middle does.
  std::vector<ParticleStep> steps() const;
};

using Source = std::variant<Flash, Track>;

void validate(WavelengthRange const& range);

}  // namespace kodet
