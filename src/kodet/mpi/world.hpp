#pragma once

#include <memory>

#include <kodet/core/ranks.hpp>

namespace kodet::mpi {

/// For a program that makes no MPI call of its own: initialises MPI, and finalises it when the result dies.
std::unique_ptr<Ranks> start_world();

}  // namespace kodet::mpi
