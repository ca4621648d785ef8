#pragma once

#include <kodet/seeding/triplets.hpp>

namespace kodet::seeding {

/// Enqueues the weighing of each triplet: less for its impact parameter, and more for each triplet of its
/// group that has nearly the same curvature and a top in another layer.
template <class Exec>
void weigh_triplets(Exec const& exec, Grid<Exec> const& grid, Triplets<Exec>& triplets);

}  // namespace kodet::seeding
