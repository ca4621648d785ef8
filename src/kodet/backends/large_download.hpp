#pragma once

#include <kodet/backends/transfer.hpp>

namespace kodet {

/// std::vector::reserve, on huge pages if it is large.
template <class T>
void reserve_large(std::vector<T>& values, std::size_t capacity) {
  if (capacity <= values.capacity()) return;
  std::vector<T> larger;
  larger.reserve(capacity);
  ask_for_huge_pages(larger.data(), capacity * sizeof(T));
  larger.assign(values.begin(), values.end());
  values.swap(larger);
}

/// download() for results that may be large: `array` takes the place of all but the first `kept` values.
template <class Exec, class View, class T>
void download_large(Exec const& exec, View const& array, std::vector<T>& values, std::size_t kept = 0) {
  std::size_t const size = kept + array.size();
  if (size > values.capacity()) {
    // With room for a small last part, which would otherwise move all the others.
    std::size_t const capacity = kodet::max(size + size / 8, 2 * values.capacity());
    values.resize(kept);
    reserve_large(values, capacity);
  }
  // resize() would map the new pages on one thread.
  if (size > values.size()) map_pages(values.data() + values.size(), (size - values.size()) * sizeof(T));
  values.resize(size);
  T const* const from = array.data();
  if (size > kept) copy_to_host(exec, from, array.size() * sizeof(T), values.data() + kept);
}

}  // namespace kodet
