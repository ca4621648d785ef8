#pragma once

#include <kodet/backends/kokkos.hpp>

namespace kodet {

namespace detail {

template <class Count>
struct CountsToOffsets {
  using value_type = Count;
  Count* values;
  std::int64_t counts;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Count& sum, bool final) const {
    Count const count = i < counts ? values[i] : 0;
    if (final) values[i] = sum;
    sum += count;
  }
};

}  // namespace detail

/// Replaces each count by the sum of those before it, and returns the total. The last element is no
/// count: it receives the total too. It waits for `exec`.
template <class Exec, class View>
typename View::value_type counts_to_offsets(Exec const& exec, View const& values) {
  using Count = typename View::value_type;
  auto const size = static_cast<std::int64_t>(values.size());
  Count total = 0;
  Kokkos::parallel_scan("kodet::counts_to_offsets", Range<Exec>(exec, 0, size),
                        detail::CountsToOffsets<Count>{values.data(), size - 1}, total);
  return total;
}

}  // namespace kodet
