#pragma once

#include <kodet/backends/crew.hpp>

namespace kodet::seeding {

/// Lets a crew go through a middle's triplets heaviest first, and the earlier first among equals.
class HeaviestFirst {
 public:
  static constexpr float left_out = -infinity;

  /// The next index below `count`, or -1. weight_of(i) may be `left_out`.
  template <class Weight>
  KODET_FUNCTION int next(int count, Weight const& weight_of) {
    std::uint64_t best = 0;
    for (int i = crew::lane(); i < count; i += crew::size) {
      std::uint64_t const key =
          std::uint64_t{crew::ordered_bits(weight_of(i))} << 32 | ~static_cast<std::uint32_t>(i);
      best = kodet::max(best, key < previous_ ? key : 0);
    }
    auto const own_weight = static_cast<std::uint32_t>(best >> 32);
    std::uint32_t const weight = crew::maximum(own_weight);
    std::uint32_t const index = crew::maximum(own_weight == weight ? static_cast<std::uint32_t>(best) : 0);
    previous_ = std::uint64_t{weight} << 32 | index;
    return weight > crew::ordered_bits(left_out) ? static_cast<int>(~index) : -1;
  }

 private:
  std::uint64_t previous_ = ~std::uint64_t{0};
};

}  // namespace kodet::seeding
