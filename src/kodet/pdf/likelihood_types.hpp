#pragma once

#include <kodet/pdf/observation.hpp>

namespace kodet {

/// What can change about a simulated hypothesis without simulating it again.
struct Variation {
  double time = 0;   ///< Added to every time.
  double yield = 1;  ///< Multiplies all light.
};

/// What a hypothesis sends to one channel.
struct ChannelLight {
  std::uint32_t first = 0;  ///< Its arrivals, among those of all channels.
  std::uint32_t count = 0;
  float mean = 0;       ///< Hits in each event.
  float variance = 0;   ///< Of that estimate.
  float earliest = 0;   ///< Arrival time.
  float smoothing = 0;  ///< An arrival is spread by this share of its lateness.
};

}  // namespace kodet
