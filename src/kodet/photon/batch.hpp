#pragma once

#include <kodet/photon/step.hpp>

namespace kodet {

/// What the transport's passes share. Tracks come from the same passes, so they agree to the bit.
template <class Node>
struct Batch {
  /// Marks the entries of `order` whose photons need not be read.
  static constexpr std::uint32_t finished_bit = 1U << 31;

  SceneRef<Node> scene;
  TransportOptions options;
  Photon* photons;
  std::uint64_t const* offsets;
  Photon* points;
  std::uint32_t const* order = nullptr;

  /// Takes up the photon at a place in the order, and says whether it is alive.
  KODET_FUNCTION bool begin(std::uint32_t place, Traveller& traveller) const {
    std::uint32_t const index = order != nullptr ? order[place] : place;
    if ((index & finished_bit) != 0) return false;
    traveller = {photons[index], index};
    return traveller.photon.alive();
  }

  KODET_FUNCTION void record(Traveller const& traveller) const {
    if (points != nullptr) points[offsets[traveller.index] + traveller.photon.steps] = traveller.photon;
  }

  KODET_FUNCTION void count_step(Traveller& traveller) const {
    Photon& photon = traveller.photon;
    if (++photon.steps == options.max_steps && photon.alive()) photon.flags |= flag::unfinished;
    record(traveller);
  }

  /// Counts a step, and says whether the photon goes on. If not, it is put back.
  KODET_FUNCTION bool end_step(Traveller& traveller) const {
    count_step(traveller);
    if (traveller.photon.alive()) return true;
    photons[traveller.index] = traveller.photon;
    return false;
  }
};

}  // namespace kodet
