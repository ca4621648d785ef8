#pragma once

#include <optional>

#include <kodet/core/vec3.hpp>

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

}  // namespace kodet
