#include <kodet/core/error.hpp>
#include <kodet/geometry/assembly.hpp>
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

}  // namespace kodet
