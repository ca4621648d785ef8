#pragma once

#include <kodet/backends/kokkos.hpp>

namespace kodet::tomo::detail {

/// The projectors take this many slices together, which share their weights.
inline constexpr int group_slices = 8;

/// How many of `count` slices are quicker one by one than as a last group.
template <class Exec>
int single_slices(int count) {
  int const rest = count % group_slices;
  return !is_gpu<Exec> || rest <= 3 ? rest : 0;
}

}  // namespace kodet::tomo::detail
