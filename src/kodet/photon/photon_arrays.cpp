#include <kodet/core/error.hpp>
#include <kodet/photon/photon_arrays.hpp>

namespace kodet {

PhotonArrays PhotonArrays::slice(std::size_t first, std::size_t count) const {
  PhotonArrays part;
  for_each_array(*this, part, [&](char const*, auto const& whole, auto& piece) {
    if (!whole.empty()) piece = whole.subspan(first, count);
  });
  return part;
}

void PhotonArrays::validate() const {
  for_each_array(*this, *this, [&](char const* name, auto const& array, auto const&) {
    if (!array.empty() && array.size() != size()) {
      throw InputError("the photons have ", size(), " directions but ", array.size(), " values of ", name);
    }
  });
  if (size() == 0) return;
  if (position.empty() == precise_position.empty())
    throw InputError("the photons need either position or precise_position");
  if (wavelength.empty()) throw InputError("the photons have no wavelength");
}

}  // namespace kodet
