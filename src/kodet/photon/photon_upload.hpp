#pragma once

#include <kodet/backends/staging.hpp>
#include <kodet/photon/photon.hpp>
#include <kodet/photon/photon_arrays.hpp>

namespace kodet {

/// PhotonArrays where a kernel can read them; an array left out is null.
struct PhotonColumns {
  Vec3f const* position;
  Vec3d const* precise_position;
  Vec3f const* direction;
  float const* wavelength;
  Vec3f const* polarization;
  float const* time;
  float const* weight;
  std::uint32_t const* event;
};

/// Enqueues the filling of `photons` from as many photons in arrays that are in the memory of `Exec`.
template <class Exec>
void unpack_resident(Exec const& exec, PhotonArrays const& arrays, Array<Photon, Exec> const& photons);

/// Turns host arrays into photons in the memory of `Exec`, in two steps, so that the host can prepare
/// one batch while the device works on the one before.
template <class Exec>
class PhotonUpload {
 public:
  /// The host's part. The arrays must live until unpack() has finished.
  void stage(Exec const& exec, PhotonArrays const& arrays);

  /// Enqueues the filling of `photons` from the arrays staged last. Wait for it before the next unpack().
  void unpack(Exec const& exec, Array<Photon, Exec> const& photons);

 private:
  Staging<Exec> staging_;
  PhotonColumns columns_{};
  std::size_t size_ = 0;
};

}  // namespace kodet
