#pragma once

#include <optional>

#include <kodet/core/distribution.hpp>
#include <kodet/core/error.hpp>
#include <kodet/geometry/assembly.hpp>

// Range checks that materials and surfaces share.
namespace kodet::check {

inline void within(char const* name, Spectrum const& spectrum, double low, double high) {
  for (double const value : {spectrum.smallest(), spectrum.largest()}) {
    if (!(value >= low && value <= high))
      throw InputError(name, " is ", value, "; it must be from ", low, " to ", high);
  }
}

inline void probability(char const* name, Spectrum const& spectrum) {
  within(name, spectrum, 0, 1 + rounding_tolerance);
}

inline void index(char const* name, Spectrum const& spectrum) { within(name, spectrum, 0.01, 100); }

inline void length(char const* name, Spectrum const& spectrum) { within(name, spectrum, 1e-12, infinity); }

inline void density(char const* name, Spectrum const& spectrum) {
  at_place(name, [&] { validate_density(spectrum); });
}

inline void emission_spectrum(Spectrum const& spectrum) {
  density("emission_spectrum", spectrum);
  if (spectrum.points().front().x <= 0) throw InputError("emission_spectrum has a wavelength of 0 or less");
}

inline void emission(char const* chance_name, Spectrum const& chance,
                     std::optional<Spectrum> const& spectrum) {
  probability(chance_name, chance);
  if (spectrum) return emission_spectrum(*spectrum);
  if (chance.largest() > 0) throw InputError(chance_name, " is above 0, but there is no emission_spectrum");
}

}  // namespace kodet::check
