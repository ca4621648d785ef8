#pragma once

#include <optional>
#include <string>
#include <vector>

#include <kodet/core/math.hpp>
#include <kodet/core/spectrum.hpp>

namespace kodet {

inline constexpr double speed_of_light = 299.792458;  // mm/ns

/// One absorber in a material. A photon that it re-emits is isotropic and unpolarised.
struct Component {
  Spectrum absorption_length = infinity;
  Spectrum reemit_probability = 0;
  std::optional<Spectrum> emission_spectrum{};
  double decay_time = 0;
  std::optional<Spectrum> emission_time{};  ///< A density of delays, in place of `decay_time`.
  bool redshift_only = false;  ///< It emits only the part of its spectrum beyond the absorbed wavelength.
};

/// Two Henyey-Greenstein lobes, one about the photon's direction and one about its reverse.
struct MieScattering {
  Spectrum scattering_length = infinity;
  double forward = 0;  ///< The mean cosine of each lobe about its own axis.
  double backward = 0;
  double forward_share = 1;
};

/// One kind of a scintillator's light. Its delays have the density exp(-t / decay) (1 - exp(-t / rise)).
struct ScintillationComponent {
  Spectrum spectrum;
  double fraction = 1;  ///< Of the photons, relative to the other components' fractions.
  double decay_time = 0;
  double rise_time = 0;
};

struct Scintillation {
  double yield = 0;  ///< Photons per MeV.
  double birks = 0;  ///< Birks's constant, in mm/MeV.
  std::vector<ScintillationComponent> components{};
};

struct Material {
  std::string name;
  Spectrum refractive_index = 1;
  std::optional<Spectrum> group_index{};  ///< By default, derived_group_index(refractive_index).
  Spectrum absorption_length = infinity;  ///< Must stay infinite if there are components.
  Spectrum scattering_length = infinity;
  std::vector<Component> components{};
  Scintillation scintillation{};
  std::optional<MieScattering> mie{};
  bool opaque = false;  ///< It has no refractive index, and photons end at its boundaries.

  void validate() const;
};

/// n - wavelength * dn/dwavelength, but no less than n or 1: where the index rises with wavelength,
/// light still does not outrun its phase.
Spectrum derived_group_index(Spectrum const& refractive_index);

}  // namespace kodet
