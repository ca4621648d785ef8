#pragma once

#include <span>

#include <kodet/daq/response.hpp>
#include <kodet/photon/scene_description.hpp>

namespace kodet {

enum class HitQuantity : std::uint8_t { time, charge };

/// From violet at 0 through blue, green and yellow to red at 1, all bright enough for a dark ground.
KODET_FUNCTION Color spectrum_color(float share) {
  constexpr int steps = 6;
  Vec3f const stops[steps + 1] = {{112, 72, 232}, {48, 128, 255}, {24, 208, 224}, {72, 228, 104},
                                  {244, 228, 56}, {255, 144, 32}, {240, 48, 48}};
  float const place = steps * clamp(share, 0.0F, 1.0F);
  Vec3f mixed{0.5F, 0.5F, 0.5F};
  for (int i = 0; i <= steps; ++i)
    mixed = mixed + kodet::max(1 - std::fabs(place - static_cast<float>(i)), 0.0F) * stops[i];
  return {static_cast<std::uint8_t>(mixed.x), static_cast<std::uint8_t>(mixed.y),
          static_cast<std::uint8_t>(mixed.z)};
}

/// How an event's hit channels are coloured. Values beyond the range take the colour of its ends.
struct ColorScale {
  HitQuantity quantity = HitQuantity::time;
  float low = 0;
  float high = 1;
  float until = infinity;  ///< Channels that are hit later count as not hit.

  KODET_FUNCTION float value(Readout const& readout) const {
    return quantity == HitQuantity::time ? readout.time : readout.charge;
  }
  KODET_FUNCTION float share(float value) const { return (value - low) / (high - low); }
  KODET_FUNCTION Color color(Readout const& readout) const { return spectrum_color(share(value(readout))); }

  void validate() const;
};

/// The range of the hit channels. Times more than 3 interquartile ranges from the middle half are left out:
/// a few late photons would otherwise leave all the direct light in one colour.
ColorScale fit_scale(std::span<Readout const> hits, HitQuantity quantity);

/// A colour bar's words and numbers.
struct Legend {
  struct Tick {
    float share;
    std::string label;
  };

  std::string title;
  std::vector<Tick> ticks;  ///< At round values.
  bool hits_below = false;  ///< Some channel lies below the range.
  bool hits_above = false;
};

Legend make_legend(std::span<Readout const> hits, ColorScale const& scale);

}  // namespace kodet
