#include <kodet/photon/checks.hpp>
#include <kodet/photon/surface.hpp>

namespace kodet {
namespace {

void check_alternatives(std::vector<std::pair<char const*, Spectrum const*>> const& alternatives) {
  std::string names;
  std::vector<Spectrum const*> spectra;
  for (auto const& [name, spectrum] : alternatives) {
    check::probability(name, *spectrum);
    if (spectrum->largest() == 0) continue;
    names += text(names.empty() ? "" : " + ", name);
    spectra.push_back(spectrum);
  }
  for (double const wavelength : joint_knots(spectra)) {
    double sum = 0;
    for (Spectrum const* spectrum : spectra) sum += (*spectrum)(wavelength);
    if (sum > 1 + rounding_tolerance) {
      throw InputError(names, " is ", sum, wavelength > 0 ? text(" at ", wavelength, " nm") : "",
                       "; the probabilities must sum to at most 1");
    }
  }
}

void validate_model(SimpleSurface const& surface) {
  check_alternatives({{"detect", &surface.detect},
                      {"absorb", &surface.absorb},
                      {"reflect_diffuse", &surface.reflect_diffuse},
                      {"reflect_specular", &surface.reflect_specular}});
}

void validate_model(WlsSurface const& surface) {
  check_alternatives({{"absorb", &surface.absorb},
                      {"reflect_diffuse", &surface.reflect_diffuse},
                      {"reflect_specular", &surface.reflect_specular}});
  check::emission("reemit", surface.reemit, surface.emission_spectrum);
}

void validate_model(ThinFilmSurface const& surface) {
  check::index("eta", surface.eta);
  check::within("k", surface.k, 0, 100);
  check::within("thickness", surface.thickness, 0, 1e6);
  check::probability("detect", surface.detect);
  check::probability("reflect_diffuse", surface.reflect_diffuse);
}

void validate_model(DichroicSurface const& surface) {
  auto const& angles = surface.angles;
  if (angles.empty() || surface.reflect.size() != angles.size() || surface.transmit.size() != angles.size()) {
    throw InputError("there are ", angles.size(), " angles, ", surface.reflect.size(),
                     " reflect spectra and ", surface.transmit.size(),
                     " transmit spectra; give one of each for every angle");
  }
  for (std::size_t i = 0; i < angles.size(); ++i) {
    check::within("an angle (in rad)", angles[i], -rounding_tolerance, pi / 2 + rounding_tolerance);
    if (i > 0 && static_cast<float>(angles[i]) <= static_cast<float>(angles[i - 1]))
      throw InputError("the angles must rise");
    at_place(text("angle ", angles[i]), [&] {
      check_alternatives({{"reflect", &surface.reflect[i]}, {"transmit", &surface.transmit[i]}});
    });
  }
}

}  // namespace

void Surface::validate() const {
  std::visit([](auto const& surface) { validate_model(surface); }, model);
}

}  // namespace kodet
