#pragma once

#include <kodet/backends/kokkos.hpp>
#include <kodet/seeding/helix.hpp>

namespace kodet::seeding {

/// Does fit_helix() for each seed, and waits. `field` is in tesla.
template <class Exec>
void estimate_parameters(Exec const& exec, Array<SpacePoint const, Exec> const& points,
                         Array<Seed const, Exec> const& seeds, double field,
                         Array<TrackParameters, Exec> const& parameters);

}  // namespace kodet::seeding
