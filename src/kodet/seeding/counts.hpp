#pragma once

#include <kodet/backends/kokkos.hpp>
#include <kodet/core/math.hpp>
#include <kodet/seeding/types.hpp>

namespace kodet::seeding {

/// Reduces the numbers of bottom and top dublets of each middle point, in 64 bits, and waits.
template <class Exec>
DubletCounts count_dublets(Exec const& exec, Array<std::uint32_t const, Exec> const& bottoms,
                           Array<std::uint32_t const, Exec> const& tops);

/// Adds the counts of further middle points to `total`. Kokkos 3 calls it on volatile values.
template <class Total, class Part>
KOKKOS_INLINE_FUNCTION void merge_counts(Total& total, Part const& part) {
  total.bottoms = total.bottoms + part.bottoms;
  total.tops = total.tops + part.tops;
  total.candidates = total.candidates + part.candidates;
  total.most_candidates = kodet::max(total.most_candidates, part.most_candidates);
  total.most_bottoms = kodet::max(total.most_bottoms, part.most_bottoms);
  total.most_tops = kodet::max(total.most_tops, part.most_tops);
}

}  // namespace kodet::seeding
