#pragma once

#include <span>

#include <kodet/core/vec3.hpp>

namespace kodet {

/// The caller's own photons, in ordinary host arrays. Each array is empty or has one entry a photon.
struct PhotonArrays {
  std::span<Vec3f const> position{};
  std::span<Vec3d const> precise_position{};  ///< In place of `position`.
  std::span<Vec3f const> direction{};
  std::span<float const> wavelength{};
  std::span<Vec3f const> polarization{};   ///< Optional; random by default.
  std::span<float const> time{};           ///< Optional; 0 by default.
  std::span<float const> weight{};         ///< Optional; 1 by default.
  std::span<std::uint32_t const> event{};  ///< Optional; 0 by default.

  std::size_t size() const { return direction.size(); }
  PhotonArrays slice(std::size_t first, std::size_t count) const;

  /// Throws InputError if the arrays' sizes disagree.
  void validate() const;
};

/// Calls visit(name, a's array, b's array) for each array.
template <class A, class B, class Visit>
void for_each_array(A& a, B& b, Visit const& visit) {
  visit("position", a.position, b.position);
  visit("precise_position", a.precise_position, b.precise_position);
  visit("direction", a.direction, b.direction);
  visit("wavelength", a.wavelength, b.wavelength);
  visit("polarization", a.polarization, b.polarization);
  visit("time", a.time, b.time);
  visit("weight", a.weight, b.weight);
  visit("event", a.event, b.event);
}

}  // namespace kodet
