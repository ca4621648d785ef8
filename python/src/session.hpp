#pragma once

#include <cstdint>
#include <utility>

// Kokkos's life in the interpreter. These are for the worker's thread alone.
namespace kodet::python {

/// Does nothing after the first time.
void begin_session();
void end_session();

void wait_for_backends();

/// The GPU's number, and the handle of the stream on which kodet works.
std::pair<int, std::uintptr_t> gpu_and_stream();

}  // namespace kodet::python
