#pragma once

#include <kodet/core/complex.hpp>
#include <kodet/photon/directions.hpp>
#include <kodet/photon/photon.hpp>

namespace kodet {

/// Two amplitudes, along a unit vector s and along p = direction x s, as the products that matter:
/// |s|^2, |p|^2 and conj(s) p. It describes a field, and equally what a boundary multiplies a field by.
struct Coherency {
  float s, p;
  Complex cross;

  KODET_FUNCTION float intensity() const { return s + p; }
  KODET_FUNCTION friend Coherency operator*(Coherency const& a, Coherency const& b) {
    return {a.s * b.s, a.p * b.p, a.cross * b.cross};
  }
};

KODET_FUNCTION Coherency coherency_of(Complex s, Complex p) {
  return {s.norm(), p.norm(), s.conjugate() * p};
}

KODET_FUNCTION Coherency field_of(Photon const& photon, Vec3f s) {
  float const linear = std::sqrt(kodet::max(1 - square(photon.circular), 0.0F));
  float const along_s = dot(photon.polarization, s);
  float const along_p = dot(photon.polarization, cross(photon.direction, s));
  float const shared = (1 - linear) / 2;
  return {linear * square(along_s) + shared,
          linear * square(along_p) + shared,
          {linear * along_s * along_p, photon.circular / 2}};
}

/// Sends the photon along `direction` with the polarisation of `field`, which need not be normalised.
KODET_FUNCTION void set_field(Photon& photon, Vec3f direction, Vec3f s, Coherency const& field) {
  float const scale = 1 / kodet::max(field.intensity(), 1e-30F);
  float const q = scale * (field.s - field.p);
  float const u = scale * 2 * field.cross.re;
  float const larger = std::sqrt(q * q + u * u) + std::fabs(q);
  photon.direction = direction;
  photon.polarization =
      unit_across(direction, (q >= 0 ? larger : u) * s + (q >= 0 ? u : larger) * cross(direction, s));
  photon.circular = clamp(scale * 2 * field.cross.im, -1.0F, 1.0F);
}

/// Sends the photon along `direction`, linearly polarised at random.
KODET_FUNCTION void depolarize(Photon& photon, Vec3f direction, float u) {
  photon.direction = direction;
  photon.polarization = random_across(direction, u);
  photon.circular = 0;
}

/// The share of the intensity that is along the field's major axis.
KODET_FUNCTION float major_share(Photon const& photon) {
  return (1 + std::sqrt(kodet::max(1 - square(photon.circular), 0.0F))) / 2;
}

/// The new field is the old one's part across the new direction.
KODET_FUNCTION void scatter_into(Photon& photon, Vec3f direction) {
  Vec3f const minor_axis = cross(photon.direction, photon.polarization);
  float const major_size = std::sqrt(major_share(photon));
  Vec3f const real = major_size * photon.polarization;
  Vec3f const imaginary = (photon.circular / (2 * major_size)) * minor_axis;
  Vec3f const s = perpendicular(direction);
  Vec3f const p = cross(direction, s);
  set_field(photon, direction, s,
            coherency_of({dot(real, s), dot(imaginary, s)}, {dot(real, p), dot(imaginary, p)}));
}

KODET_FUNCTION Vec3f rayleigh_direction(Photon const& photon, float u, float v, float w) {
  return random_dipole(
      w < major_share(photon) ? photon.polarization : cross(photon.direction, photon.polarization), u, v);
}

}  // namespace kodet
