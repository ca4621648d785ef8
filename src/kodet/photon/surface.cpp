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

void validate_model(Geant4Surface const& surface) {
  check::within("sigma_alpha", surface.sigma_alpha, 0, 100);
  check::within("polish", surface.polish, 0, 1);
  check::within("roughness", surface.roughness, 0, 1e9);
  check::probability("reflectivity", surface.reflectivity);
  check::probability("transmittance", surface.transmittance);
  check::probability("efficiency", surface.efficiency);
  check_alternatives(
      {{"spike", &surface.spike}, {"lobe", &surface.lobe}, {"backscatter", &surface.backscatter}});
  if (surface.facets == Facets::unified && surface.polish < 1)
    throw InputError("polish belongs to the glisur model");
  if (surface.facets == Facets::glisur &&
      surface.sigma_alpha + surface.spike.largest() + surface.lobe.largest() + surface.backscatter.largest() >
          0)
    throw InputError("sigma_alpha, spike, lobe and backscatter belong to the unified model");

  check::within("k", surface.k, 0, 1000);
  if (surface.eta) check::within("eta", *surface.eta, 1e-4, 1000);
  if (surface.eta && surface.reflectivity.smallest() < 1)
    throw InputError("give reflectivity or eta, not both");
  if (!surface.eta && surface.k.largest() > 0) throw InputError("k is above 0, but there is no eta");

  if (surface.metal && surface.finish > Finish::ground) throw InputError("a metal is polished or ground");
  if (surface.gap_index.has_value() != (surface.finish >= Finish::polished_back_painted))
    throw InputError("a back-painted finish needs a gap_index, and no other finish has one");
  if (surface.gap_index) check::index("gap_index", *surface.gap_index);
}

}  // namespace

bool Surface::detects() const {
  if (auto const* simple = std::get_if<SimpleSurface>(&model)) return simple->detect.largest() > 0;
  if (auto const* film = std::get_if<ThinFilmSurface>(&model)) return film->detect.largest() > 0;
  auto const* geant4 = std::get_if<Geant4Surface>(&model);
  return geant4 != nullptr && geant4->efficiency.largest() > 0;
}

void Surface::validate() const {
  std::visit([](auto const& surface) { validate_model(surface); }, model);
}

}  // namespace kodet
