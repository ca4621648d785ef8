#pragma once

#include <kodet/backends/device_memory.hpp>

namespace kodet {

/// The back end's memory ran out. The message says what to do.
class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs `action`, and turns a failed allocation into OutOfMemory, with `advice` on how to need less.
template <class Exec, class Action>
decltype(auto) with_memory_advice(Exec const& exec, char const* advice, Action const& action) {
  try {
    return action();
  } catch (OutOfMemory const&) {
    throw;
  } catch (std::runtime_error const& error) {
    if (!is_failed_allocation(error)) throw;
    if (!is_gpu<Exec>) throw OutOfMemory(text("out of memory: ", advice, " (", error.what(), ')'));
    throw OutOfMemory(text("out of GPU memory, with ", free_device_bytes(exec) >> 20, " MiB free: ", advice,
                           ", free the GPU of other work, or use the openmp back end (", error.what(), ')'));
  }
}

}  // namespace kodet
