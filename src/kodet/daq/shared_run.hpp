#pragma once

#include <kodet/core/ranks.hpp>
#include <kodet/daq/simulator.hpp>

namespace kodet {

/// Simulator::run, with whole events dealt out among the ranks. Each is given the same light and options, and
/// its own simulator of the same scene. Rank 0's `take` gets the records that one rank would give, in their
/// order. Every rank gets the fates of the whole run.
FateCounts simulate(Ranks& ranks, Simulator& simulator, Light const& light, SimulationOptions const& options,
                    std::function<void(Results const&)> const& take);

}  // namespace kodet
