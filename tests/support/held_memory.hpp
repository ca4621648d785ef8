#pragma once

#include <kodet/backends/device_memory.hpp>

namespace kodet::test {

/// Makes a GPU small: while the result lives, about `left` bytes are free.
template <class Exec>
Array<char, Exec> hold_all_but(Exec const& exec, std::size_t left) {
  std::size_t const free = free_device_bytes(exec);
  return allocate<char>(exec, "held", free > left ? free - left : 0);
}

}  // namespace kodet::test
