#include <kodet/backends/record_fill.hpp>
#include <kodet/photon/photon_upload.hpp>

namespace kodet {
namespace {

struct Unpack {
  PhotonColumns from;

  KOKKOS_FUNCTION Photon operator()(std::int64_t i) const {
    Photon photon;
    photon.position = from.position != nullptr ? Vec3d(from.position[i]) : from.precise_position[i];
    photon.direction = from.direction[i];
    photon.wavelength = from.wavelength[i];
    if (from.polarization != nullptr) photon.polarization = from.polarization[i];
    if (from.time != nullptr) photon.time = from.time[i];
    if (from.weight != nullptr) photon.weight = from.weight[i];
    if (from.event != nullptr) photon.event = from.event[i];
    return photon;
  }
};

}  // namespace

template <class Exec>
void PhotonUpload<Exec>::stage(Exec const& exec, PhotonArrays const& arrays) {
  arrays.validate();
  std::size_t bytes = 0;
  for_each_array(arrays, columns_,
                 [&](char const*, auto const& array, auto&) { bytes += array.size_bytes() + 16; });
  staging_.begin(exec, bytes);
  for_each_array(arrays, columns_,
                 [&](char const*, auto const& array, auto& column) { column = staging_.add(array); });
  size_ = arrays.size();
}

template <class Exec>
void PhotonUpload<Exec>::unpack(Exec const& exec, Array<Photon, Exec> const& photons) {
  if (photons.size() != size_)
    throw InputError("there are ", size_, " staged photons but room for ", photons.size());
  staging_.send(exec);
  fill_records("kodet::unpack_photons", exec, photons, Unpack{columns_});
}

template <class Exec>
void unpack_resident(Exec const& exec, PhotonArrays const& arrays, Array<Photon, Exec> const& photons) {
  arrays.validate();
  if (photons.size() != arrays.size())
    throw InputError("there are ", arrays.size(), " photons but room for ", photons.size());
  PhotonColumns columns{};
  for_each_array(arrays, columns, [](char const*, auto const& array, auto& column) {
    column = array.empty() ? nullptr : array.data();
  });
  fill_records("kodet::unpack_photons", exec, photons, Unpack{columns});
}

#define KODET_INSTANTIATE(Exec)      \
  template class PhotonUpload<Exec>; \
  template void unpack_resident(Exec const&, PhotonArrays const&, Array<Photon, Exec> const&);
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
