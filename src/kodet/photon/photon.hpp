#pragma once

#include <array>

#include <kodet/core/vec3.hpp>

namespace kodet {

enum class Fate : std::uint8_t { detected, bulk_absorbed, surface_absorbed, escaped, unfinished, alive };

inline constexpr std::array fate_names{"detected", "bulk_absorbed", "surface_absorbed", "escaped",
                                       "unfinished"};

/// Bits of a photon's history. The first five are its fate.
namespace flag {
enum : std::uint16_t {
  detected = 1 << 0,
  bulk_absorbed = 1 << 1,
  surface_absorbed = 1 << 2,
  escaped = 1 << 3,
  unfinished = 1 << 4,
  scattered = 1 << 5,
  reflected_diffuse = 1 << 6,
  reflected_specular = 1 << 7,  ///< By a surface or by a bare boundary.
  transmitted = 1 << 8,
  bulk_reemitted = 1 << 9,
  surface_reemitted = 1 << 10,
  cherenkov = 1 << 11,
  scintillation = 1 << 12,
  invalid = 1 << 13,  ///< It was given a value out of range, or no direction, and ended unfinished.
  any_fate = detected | bulk_absorbed | surface_absorbed | escaped | unfinished,
};
}  // namespace flag

inline constexpr std::array flag_names{
    "detected",          "bulk_absorbed",     "surface_absorbed",   "escaped",     "unfinished",
    "scattered",         "reflected_diffuse", "reflected_specular", "transmitted", "bulk_reemitted",
    "surface_reemitted", "cherenkov",         "scintillation",      "invalid"};

inline constexpr std::uint16_t unknown_medium = 0xFFFF;
inline constexpr std::int32_t no_channel = -1;
inline constexpr float max_weight = 65535;

struct alignas(16) Photon {
  Vec3d position;  ///< In double, since a float at 30 m is coarser than some absorption lengths.
  float time = 0;
  float wavelength = 0;
  Vec3f direction;
  float weight = 1;
  Vec3f polarization;  ///< The field's major axis. Left 0, it is drawn at random.
  float circular = 0;  ///< Stokes V, from -1 to 1; 0 for linear polarisation.
  std::uint32_t event = 0;
  std::uint16_t flags = 0;
  std::uint16_t medium = unknown_medium;  ///< A material's index. Knowing it can save time on the first step.
  std::int32_t channel = no_channel;
  std::uint32_t steps = 0;  ///< Counted by the transport.

  KODET_FUNCTION bool alive() const { return (flags & flag::any_fate) == 0; }

  KODET_FUNCTION Fate fate() const {
    int bit = 0;
    while (bit < static_cast<int>(Fate::alive) && (flags >> bit & 1) == 0) ++bit;
    return static_cast<Fate>(bit);
  }
};

/// A detected photon.
struct alignas(16) Hit {
  std::uint64_t photon;  ///< Its number in the run.
  std::uint32_t event;
  std::int32_t channel;  ///< no_channel if the copy that detected it is not read out.
  float time;
  float wavelength;
  float weight;
  std::uint32_t flags;
};

/// Photons that have every flag in `all` and none in `none`.
struct FlagFilter {
  std::uint32_t all = 0;
  std::uint32_t none = 0;

  KODET_FUNCTION bool operator()(std::uint32_t flags) const {
    return (flags & all) == all && (flags & none) == 0;
  }
};

/// How many photons met each fate.
struct FateCounts {
  std::uint64_t counts[fate_names.size()] = {};

  KODET_FUNCTION std::uint64_t operator[](Fate fate) const { return counts[static_cast<int>(fate)]; }

  std::uint64_t total() const {
    std::uint64_t sum = 0;
    for (std::uint64_t const count : counts) sum += count;
    return sum;
  }

  FateCounts& operator+=(FateCounts const& other) {
    for (std::size_t i = 0; i < fate_names.size(); ++i) counts[i] += other.counts[i];
    return *this;
  }
};

/// What a photon's random numbers are drawn for; see RandomStream.
namespace purpose {
enum : std::uint8_t { source, polarization, flight, interaction, emission, nudge, daq, light_yield, facet };
}

}  // namespace kodet
