#include <algorithm>
#include <numeric>
#include <random>

#include <kodet/backends/sort.hpp>

#include "../support/testing.hpp"

namespace kodet {
namespace {

template <class Key, class Exec>
void expect_stable_order(Exec const& exec, int bits, bool crowded = false) {
  PairSorter<Exec, Key> sorter;
  std::mt19937_64 random(bits);
  for (std::size_t const size : {0, 1, 1000, 200001, 17}) {
    std::vector<Key> keys(size);
    for (Key& key : keys) {
      // Crowded keys mostly share their highest digits, and many are equal.
      int const spread = crowded ? static_cast<int>(random() % (bits + 1)) : bits;
      key = spread == 0 ? 0 : static_cast<Key>(random() >> (64 - spread));
    }
    std::vector<std::uint32_t> order(size);
    std::iota(order.begin(), order.end(), 0);

    auto const input = sorter.input(exec, size);
    Kokkos::deep_copy(input.keys, HostSpan<Key>(keys.data(), size));
    Kokkos::deep_copy(input.values, HostSpan<std::uint32_t>(order.data(), size));
    auto const sorted = sorter.sort(exec, bits);

    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return keys[a] < keys[b]; });
    std::sort(keys.begin(), keys.end());
    EXPECT_EQ(download(exec, sorted.values), order);
    EXPECT_EQ(download(exec, sorted.keys), keys);
  }
}

KODET_BACKEND_SUITE(Sort);

TEST_P(Sort, IsStableForEveryKeyWidth) {
  with_backend(GetParam(), [](auto const& exec) {
    for (int const bits : {3, 17, 32}) expect_stable_order<std::uint32_t>(exec, bits);
    for (int const bits : {40, 64}) expect_stable_order<std::uint64_t>(exec, bits);
  });
}

TEST_P(Sort, IsStableForCrowdedKeys) {
  with_backend(GetParam(), [](auto const& exec) {
    for (int const bits : {1, 11, 32}) expect_stable_order<std::uint32_t>(exec, bits, true);
    for (int const bits : {21, 64}) expect_stable_order<std::uint64_t>(exec, bits, true);
  });
}

}  // namespace
}  // namespace kodet
