#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <kodet/core/spectrum.hpp>

namespace kodet {

/// Four probabilities that sum to at most 1. The other photons go on to the Fresnel boundary.
struct SimpleSurface {
  Spectrum detect = 0;
  Spectrum absorb = 0;
  Spectrum reflect_diffuse = 0;
  Spectrum reflect_specular = 0;
};

/// A wavelength shifter, which re-emits at once and to either side.
struct WlsSurface {
  Spectrum absorb = 0;
  Spectrum reemit = 0;  ///< Given that the photon was absorbed.
  std::optional<Spectrum> emission_spectrum{};
  Spectrum reflect_diffuse = 0;
  Spectrum reflect_specular = 0;
};

/// A coherent film of index eta + i k, which replaces the Fresnel boundary.
struct ThinFilmSurface {
  Spectrum eta = 1;
  Spectrum k = 0;
  double thickness = 0;          ///< In nm.
  Spectrum detect = 0;           ///< Given that the film absorbed the photon.
  bool transmissive = true;      ///< If not, what passes the film is absorbed undetected.
  Spectrum reflect_diffuse = 0;  ///< Given that the photon was reflected.
};

/// Specular reflection and transmission by wavelength and angle of incidence; the rest is absorbed.
struct DichroicSurface {
  std::vector<double> angles;
  std::vector<Spectrum> reflect;  ///< One for each angle.
  std::vector<Spectrum> transmit;
};

struct Surface {
  std::string name;
  std::variant<SimpleSurface, WlsSurface, ThinFilmSurface, DichroicSurface> model{};

  void validate() const;
};

}  // namespace kodet
