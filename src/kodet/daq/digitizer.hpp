#pragma once

#include <kodet/core/distribution.hpp>
#include <kodet/core/random.hpp>
#include <kodet/daq/response.hpp>
#include <kodet/photon/photon.hpp>

namespace kodet {

/// A channel's signal so far. All of it is in integers, so that the order of the hits cannot matter.
struct Signal {
  std::int64_t charge = 0;  ///< In the digitizer's quanta.
  std::uint64_t count = 0;
  std::int32_t time = 0x7F800000;  ///< See ordered(); infinite at first.
  std::uint32_t flags = 0;

  /// Turns a float's bits into an integer of the same order, negative values included, and back.
  KODET_FUNCTION static std::int32_t ordered(std::int32_t bits) {
    return bits < 0 ? bits ^ 0x7FFFFFFF : bits;
  }

  KODET_FUNCTION void add(Signal const& other) {
    charge += other.charge;
    count += other.count;
    time = kodet::min(time, other.time);
    flags |= other.flags;
  }
};

/// A DaqResponse as a kernel sees it.
struct Digitizer {
  DistributionPoint const* points;
  Distribution time_response, charge_response;
  float time_sigma, charge_mean, charge_sigma;
  float charge_quantum;  ///< A power of two, about 2^-24 of the largest charge.

  /// A hit of weight w makes w pulses on average.
  KODET_FUNCTION Signal signal(Hit const& hit, std::uint64_t seed, std::uint32_t copy) const {
    RandomStream const random{seed, hit.event, hit.photon};
    Uniforms u = random.draw(purpose::daq, copy << 16);
    float const whole = std::floor(hit.weight);
    auto const pulses = static_cast<std::uint32_t>(whole) + (u.d < hit.weight - whole ? 1 : 0);
    Signal sum;
    for (std::uint32_t pulse = 0; pulse < pulses; ++pulse) {
      if (pulse > 0) u = random.draw(purpose::daq, copy << 16 | pulse);
      NormalPair const normal = normal_pair(u.a, u.b);
      // Only one response is Gaussian when `c` is needed; with neither, `a` is free too.
      float const delay = time_response ? time_response.sample(points, u.c) : time_sigma * normal.a;
      float const charge = charge_response ? charge_response.sample(points, time_response ? u.a : u.c)
                                           : charge_mean + charge_sigma * normal.b;
      sum.add({static_cast<std::int32_t>(std::rint(charge / charge_quantum)), 1,
               Signal::ordered(bit_cast<std::int32_t>(hit.time + delay)), hit.flags});
    }
    return sum;
  }
};

}  // namespace kodet
