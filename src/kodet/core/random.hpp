#pragma once

#include <cstdint>

#include <kodet/core/math.hpp>

#define R123_CUDA_DEVICE KODET_HOST_DEVICE
#define R123_USE_SSE 0
#define R123_USE_PHILOX_64BIT 0
#include <Random123/philox.h>

namespace kodet {

/// Four independent numbers, uniform in the open interval (0, 1).
struct Uniforms {
  float a, b, c, d;
};

/// A fifth comes from the lowest bytes of the four, which move those by less than 2^-24.
struct FiveUniforms : Uniforms {
  float e;
};

/// The random numbers of one work item, such as a photon. They are a pure function of the arguments
/// (Philox4x32-10), so threads, batches and ranks cannot change them.
struct RandomStream {
  std::uint64_t seed = 0;
  std::uint32_t event = 0;
  std::uint64_t item = 0;  ///< Below 2^56.

  /// Each pair of `purpose` and `counter` gives numbers independent of every other pair's.
  KODET_FUNCTION Uniforms draw(std::uint8_t purpose, std::uint32_t counter) const {
    return draw_five(purpose, counter);
  }

  KODET_FUNCTION FiveUniforms draw_five(std::uint8_t purpose, std::uint32_t counter) const {
    philox4x32_ctr_t const position{
        {static_cast<std::uint32_t>(item),
         static_cast<std::uint32_t>(item >> 32) | static_cast<std::uint32_t>(purpose) << 24, event, counter}};
    philox4x32_key_t const key{{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)}};
    philox4x32_ctr_t const bits = philox4x32_R(10, position, key);
    std::uint32_t const lowest =
        bits.v[0] << 24 | (bits.v[1] & 0xFF) << 16 | (bits.v[2] & 0xFF) << 8 | (bits.v[3] & 0xFF);
    return {{uniform(bits.v[0]), uniform(bits.v[1]), uniform(bits.v[2]), uniform(bits.v[3])},
            uniform(lowest)};
  }

 private:
  // Small values keep all their bits, so that -log(u) has a long tail.
  KODET_FUNCTION static float uniform(std::uint32_t bits) {
    return kodet::min(static_cast<float>(bits) * 0x1p-32F + 0x1p-33F, 0x1.fffffep-1F);
  }
};

/// Two independent standard normal numbers.
struct NormalPair {
  float a, b;
};

KODET_FUNCTION NormalPair normal_pair(float u, float v) {
  float const radius = std::sqrt(-2 * std::log(u));
  CosSin const angle = on_circle(v);
  return {radius * angle.cos, radius * angle.sin};
}

}  // namespace kodet
