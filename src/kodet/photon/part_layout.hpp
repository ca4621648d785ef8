#pragma once

#include <cstdint>
#include <vector>

#include <kodet/core/function.hpp>

// What lies on the two sides of each part, as kernels see it.
namespace kodet::optics {

inline constexpr std::uint32_t no_surface = 0xFFFFFFFF;
inline constexpr std::uint32_t no_volume = 0xFFFFFFFF;

template <class T>
using Vector = std::vector<T>;

template <class T>
using Pointer = T const*;

struct alignas(16) PartRecord {
  std::uint32_t inside, outside;
  std::uint32_t surface;  ///< For photons that come from outside.
  std::uint32_t outward_surface;
};

struct VolumeRecord {
  std::uint32_t mother, depth, skin;
  std::uint32_t first_border, borders;
};

/// A volume's borders are sorted by `into`.
struct BorderRecord {
  std::uint32_t into, surface;
};

template <template <class> class Store>
struct PartArrays {
  Store<PartRecord> records{};
  Store<std::uint32_t> volume_of{};  ///< Each part.
  Store<VolumeRecord> volumes{};
  Store<BorderRecord> borders{};
  std::uint32_t exit_surface = no_surface;

  KODET_FUNCTION PartRecord const& operator[](std::uint32_t part) const { return records[part]; }
  KODET_FUNCTION bool has_volumes() const { return exit_surface != no_surface; }
};

using Parts = PartArrays<Pointer>;

/// Geant4's precedence: a border, then the skin of the volume that is left, then that of the one that is
/// entered. On the way from a mother into its daughter, the daughter's skin comes before the mother's.
KODET_FUNCTION std::uint32_t surface_between(Parts const& parts, std::uint32_t from, std::uint32_t into) {
  if (from == no_volume) return no_surface;
  if (into == no_volume) return parts.exit_surface;
  VolumeRecord const left = parts.volumes[from];
  for (std::uint32_t low = left.first_border, high = low + left.borders; low < high;) {
    std::uint32_t const middle = (low + high) / 2;
    BorderRecord const border = parts.borders[middle];
    if (border.into == into) return border.surface;
    if (border.into < into) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  VolumeRecord const entered = parts.volumes[into];
  bool const entered_first = entered.mother == from && entered.skin != no_surface;
  return entered_first || left.skin == no_surface ? entered.skin : left.skin;
}

}  // namespace kodet::optics
