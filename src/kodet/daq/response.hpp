#pragma once

#include <cstdint>
#include <optional>

#include <kodet/core/spectrum.hpp>

namespace kodet {

/// What the electronics add to each hit's time, and the charge that they give it.
struct DaqResponse {
  double time_sigma = 0;
  std::optional<Spectrum> time_response{};  ///< A density of delays, in place of the Gaussian.
  double charge_mean = 1;
  double charge_sigma = 0;
  std::optional<Spectrum> charge_response{};  ///< A density of charges, in place of the Gaussian.

  void validate() const;
  /// No hit's charge is larger, without its sign.
  double largest_charge() const;
};

inline constexpr std::uint32_t max_daq_copies = 65536;

struct DaqOptions {
  std::uint64_t seed = 0;
  std::uint32_t copies = 1;  ///< Independent readouts of the same hits.
};

/// One channel in one event and copy.
struct alignas(16) Readout {
  std::uint32_t event;
  std::int32_t channel;
  std::uint32_t copy;
  std::uint32_t flags;  ///< Those of all its photons together.
  float time;           ///< The earliest.
  float charge;
  std::uint64_t count;
};

}  // namespace kodet
