#pragma once

#include <optional>

#include <kodet/backends/kokkos.hpp>
#include <kodet/photon/photon.hpp>

namespace kodet {

template <class Exec>
struct Tally {
  FateCounts fates;
  Array<Hit const, Exec> hits;                 ///< In the photons' order.
  std::optional<std::uint64_t> first_invalid;  ///< The number of the first photon flagged so.
};

/// Picks photons by their flags, keeping their order. Each call waits for `exec`, and its result is valid
/// until the next call of the same kind. Reusing one selector reuses its memory.
template <class Exec>
class Selector {
 public:
  /// Counts the fates and lists the hits. Photon i has the number first_photon + i.
  Tally<Exec> tally(Exec const& exec, Array<Photon const, Exec> const& photons,
                    std::uint64_t first_photon = 0);

  /// The photons that pass `filter`.
  Array<Photon const, Exec> select(Exec const& exec, Array<Photon const, Exec> const& photons,
                                   FlagFilter filter);

 private:
  /// Marks the photons that pass, one bit each, and returns their count.
  std::uint32_t mark(Exec const& exec, Array<Photon const, Exec> const& photons, FlagFilter filter);

  Array<std::uint32_t, Exec> marks_;
  Array<std::uint32_t, Exec> offsets_;
  Array<std::uint32_t, Exec> totals_;
  Array<Hit, Exec> hits_;
  Array<Photon, Exec> selected_;
};

}  // namespace kodet
