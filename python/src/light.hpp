#pragma once

#include <kodet/daq/run_description.hpp>

#include "arrays.hpp"

namespace kodet::python {

/// Events are numbered below this, so that their numbers can be signed.
inline constexpr std::uint64_t event_limit = std::uint64_t{1} << 31;

/// The light of a call: its option "source", "photon_arrays" or "steps".
class GivenLight {
 public:
  GivenLight(Options const& options, Backend backend);

  Light const& light() const { return light_; }
  /// One more than the last event's number.
  std::uint64_t events() const { return events_; }

 private:
  void take_photons(Options const& given, Backend backend);
  void take_steps(Options const& given);

  Arguments arrays_;
  std::vector<ParticleStep> steps_;
  Light light_;
  std::uint64_t events_ = 1;
};

Source source_from(nb::handle table);

RunOptions run_options(Options const& options);

/// From the columns "channel", "time" and, if it is given, "charge".
std::vector<Readout> readouts_from(nb::handle columns);

nb::dict readout_columns(Buffer readouts);

}  // namespace kodet::python
