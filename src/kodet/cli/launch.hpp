#pragma once

#include <memory>

#include <kodet/core/ranks.hpp>

namespace kodet::cli {

/// The ranks that mpirun or srun started with this one, each with its share of the machine's threads. MPI is
/// initialised only if there are others.
std::unique_ptr<Ranks> join_launched_ranks();

}  // namespace kodet::cli
