#pragma once

#include <vector>

#include <kodet/core/error.hpp>
#include <kodet/core/math.hpp>
#include <kodet/daq/response.hpp>

namespace kodet {

/// A value from a simulation, and its statistical uncertainty.
struct Estimate {
  double value = 0;
  double error = 0;
};

/// The channels that were hit in one event, each once. Only their channel, time and charge count.
using Observation = std::vector<Readout>;

void validate(Observation const& observation, std::uint32_t channels);

/// From `low` up to, but without, `high`.
struct Interval {
  float low = 0;
  float high = 0;

  KODET_FUNCTION float width() const { return high - low; }
  KODET_FUNCTION bool holds(float value) const { return value >= low && value < high; }
  bool operator==(Interval const&) const = default;
};

/// Where a density is normalised. With the charge left empty, it is a density of time alone.
struct Window {
  Interval time;
  Interval charge{};

  KODET_FUNCTION bool has_charge() const { return charge.width() != 0; }
  KODET_FUNCTION bool holds(Readout const& readout) const {
    return time.holds(readout.time) && (!has_charge() || charge.holds(readout.charge));
  }
  bool operator==(Window const&) const = default;
  void validate() const;
};

/// Accumulators count in 32 bits.
inline constexpr std::uint64_t max_trials = 0xFFFFFFFF;

/// Throws InputError unless there are from 1 to max_trials trials.
void require_trials(std::uint64_t events, std::uint32_t copies);

/// How often each channel was hit: what every accumulator knows. A trial is one DAQ copy of one event.
struct Occupancy {
  std::uint64_t trials = 0;
  std::uint32_t copies = 1;
  std::vector<std::uint32_t> hits{};  ///< Of each channel, inside the window or not.

  double hit_probability(std::size_t channel) const { return hits.at(channel) / static_cast<double>(trials); }

  /// The relative variance that DAQ copies of the same photons add to an estimate from `points` readouts.
  double shared_variance(double points) const { return (copies - 1) / points; }

  void merge(Occupancy const& other);
  bool operator==(Occupancy const&) const = default;
};

template <class T>
void add_to(std::vector<T>& sums, std::vector<T> const& more) {
  if (sums.size() != more.size()) throw InputError("accumulators of different sizes cannot be merged");
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += more[i];
}

/// Throws InputError unless `same`.
void require_mergeable(bool same);

/// Whether two observations agree in what counts.
bool same_values(Observation const& a, Observation const& b);

}  // namespace kodet
