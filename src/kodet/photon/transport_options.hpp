#pragma once

#include <array>
#include <cstdint>

namespace kodet {

/// What becomes of Rayleigh scattering on a photon's first flight. Weights make up for the choice, so
/// that a forced run and a forbidden one add up to a natural one.
enum class FirstScatter : std::uint8_t { natural, forced, forbidden };
inline constexpr std::array first_scatter_names{"natural", "forced", "forbidden"};

inline constexpr std::uint32_t step_limit = 100'000'000;
inline constexpr std::uint64_t max_batch_photons = 1 << 30;
inline constexpr std::uint64_t max_run_photons = std::uint64_t{1} << 55;

struct TransportOptions {
  std::uint64_t seed = 0;
  std::uint64_t first_photon = 0;    ///< The number in the run of a batch's first photon.
  std::uint32_t max_steps = 10'000;  ///< Photons that are still alive then end unfinished.
  bool weighted = false;             ///< Absorption lowers a photon's weight instead of ending it.
  float roulette_weight = 1e-3F;     ///< A weighted photon below this is raised to it or ended, without bias.
  FirstScatter first_scatter = FirstScatter::natural;
};

}  // namespace kodet
