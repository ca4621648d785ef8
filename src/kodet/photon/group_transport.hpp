#pragma once

#include <kodet/backends/chunks.hpp>
#include <kodet/photon/batch.hpp>

namespace kodet {

/// One CPU thread's share of a batch: takes photons from `chunks` to their fates, until none is left.
void propagate_in_groups(Batch<VectorBoxes> const& batch, Chunks& chunks);

}  // namespace kodet
