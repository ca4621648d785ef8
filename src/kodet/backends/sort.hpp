#pragma once

#include <kodet/backends/kokkos.hpp>

namespace kodet {

/// A stable radix sort of keys (std::uint32_t or std::uint64_t) that carry a 32-bit value each.
/// Reusing one sorter reuses its memory.
template <class Exec, class Key>
class PairSorter {
 public:
  struct Pairs {
    Array<Key, Exec> keys;
    Array<std::uint32_t, Exec> values;
  };

  /// Room for `size` pairs, for the caller to fill.
  Pairs input(Exec const& exec, std::size_t size);

  /// Enqueues a sort of the input by the lowest `bits` bits of its keys; higher bits must be 0.
  /// The result lasts until the next call to input().
  Pairs sort(Exec const& exec, int bits);

 private:
  Pairs buffers_[2];
  Array<std::uint32_t, Exec> scratch_;
  std::size_t size_ = 0;
};

}  // namespace kodet
