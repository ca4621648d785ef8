#include <kodet/core/error.hpp>
#include <kodet/geometry/assembly.hpp>
#include <kodet/photon/material.hpp>
#include <kodet/photon/source_description.hpp>

namespace kodet {
namespace {

void require_direction(char const* name, std::optional<Vec3f> const& vector) {
  if (vector && !(length(*vector) > 1e-15F && length(*vector) < 1e15F)) {
    throw InputError("the ", name, " must be finite and not 0");
  }
}

}  // namespace

void Flash::validate() const {
  kodet::validate(Transform{position});
  if (!std::isfinite(time)) throw InputError("the time is not finite");
  if (!(shortest_wavelength > 0 && shortest_wavelength <= longest_wavelength &&
        longest_wavelength < infinity)) {
    throw InputError("the wavelength runs from ", shortest_wavelength, " to ", longest_wavelength,
                     " nm; it must be above 0, the shorter first");
  }
  require_direction("direction", direction);
  require_direction("polarization", polarization);
  if (direction && polarization && length(cross(normalized(*direction), normalized(*polarization))) < 1e-3F) {
    throw InputError("the polarization lies along the direction; it must be across it");
  }
}

void validate(WavelengthRange const& range) {
  if (range.given() && !(range.shortest >= 1 && range.shortest < range.longest && range.longest < infinity)) {
    throw InputError("Cherenkov light needs a range of wavelengths from 1 nm up, not ", range.shortest,
                     " to ", range.longest, " nm");
  }
}

void Track::validate() const {
  kodet::validate(Transform{position});
  kodet::validate(cherenkov);
  require_direction("direction", direction);
  if (!std::isfinite(time + charge)) throw InputError("the time and the charge must be finite");
  if (!(length > 0 && length <= max_coordinate))
    throw InputError("the length is ", length, "; it must be above 0 and at most ", max_coordinate);
  if (!(beta > 0 && beta <= 1)) throw InputError("beta is ", beta, "; it must be above 0 and at most 1");
  if (!(energy_loss >= 0 && energy_loss < infinity))
    throw InputError("energy_loss is ", energy_loss, "; it must be 0 or more");
}

std::vector<ParticleStep> Track::steps() const {
  validate();
  std::vector<ParticleStep> pieces(std::min(static_cast<std::size_t>(std::ceil(length)), max_track_steps));
  double const piece = length / static_cast<double>(pieces.size());
  Vec3d const unit = normalized(Vec3d(direction));
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    double const along = piece * static_cast<double>(i);
    pieces[i] = {position + along * unit,
                 Vec3f(piece * unit),
                 static_cast<float>(time + along / (beta * speed_of_light)),
                 beta,
                 charge,
                 static_cast<float>(energy_loss * piece)};
  }
  return pieces;
}

}  // namespace kodet
