#pragma once

#include <cstdint>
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

/// How a rough surface's facets are tilted.
enum class Facets : std::uint8_t { unified, glisur };

enum class Finish : std::uint8_t {
  polished,
  ground,
  polished_front_painted,
  ground_front_painted,
  polished_back_painted,
  ground_back_painted,
};

/// A surface of Geant4's unified or glisur model. It replaces the Fresnel boundary.
struct Geant4Surface {
  Facets facets = Facets::unified;
  Finish finish = Finish::polished;
  bool metal = false;
  double sigma_alpha = 0;  ///< The unified model's spread of facets, in rad.
  double polish = 1;       ///< The glisur model's: 1 is smooth.

  Spectrum reflectivity = 1;   ///< For a dielectric, the share that goes on to the Fresnel boundary.
  Spectrum transmittance = 0;  ///< The share that passes unbent, up to 1 - reflectivity.
  Spectrum efficiency = 0;     ///< Of detection, given that the photon was absorbed.

  /// The unified model's kinds of reflection. The rest is Lambertian.
  Spectrum spike = 0, lobe = 0, backscatter = 0;

  std::optional<Spectrum> eta{};  ///< The complex index eta + i k, in place of `reflectivity`.
  Spectrum k = 0;
  std::optional<Spectrum> gap_index{};  ///< Between the surface and a back paint.
  double roughness = 0;                 ///< In nm. It makes some internal reflections Lambertian.
};

struct Surface {
  std::string name;
  std::variant<SimpleSurface, WlsSurface, ThinFilmSurface, DichroicSurface, Geant4Surface> model{};

  void validate() const;
  /// Whether it can detect a photon.
  bool detects() const;
};

}  // namespace kodet
