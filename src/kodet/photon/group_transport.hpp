#pragma once

#include <kodet/backends/dealer.hpp>
#include <kodet/photon/batch.hpp>

namespace kodet {

/// One CPU thread's share of a batch: takes photons from `hand` to their fates, until none is left.
void propagate_in_groups(Batch<VectorBoxes> const& batch, Dealer::Hand& hand);

}  // namespace kodet
