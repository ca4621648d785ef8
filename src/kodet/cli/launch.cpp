#include <algorithm>
#include <cstdlib>
#include <thread>

#include <omp.h>

#include <kodet/cli/launch.hpp>
#include <kodet/core/error.hpp>
#include <kodet/mpi/world.hpp>

namespace kodet::cli {
namespace {

/// Asking MPI itself would add its start-up to every run.
bool launched_with_others() {
  for (char const* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (char const* size = std::getenv(name)) return std::string_view(size) != "1";
  }
  char const* tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  return std::getenv("PMIX_RANK") != nullptr && (tasks == nullptr || std::string_view(tasks) != "1");
}

}  // namespace

std::unique_ptr<Ranks> join_launched_ranks() {
  if (!launched_with_others()) return std::make_unique<Ranks>();
#ifdef KODET_HAS_MPI
  auto ranks = mpi::start_world();
  if (std::getenv("OMP_NUM_THREADS") == nullptr) {
    int const share = static_cast<int>(std::thread::hardware_concurrency()) / ranks->on_this_machine();
    omp_set_num_threads(std::clamp(share, 1, omp_get_max_threads()));
  }
  return ranks;
#else
  throw InputError(
      "this build has no MPI, so the ranks cannot share the work; rebuild with MPI, or give "
      "--no-mpi to run each by itself");
#endif
}

}  // namespace kodet::cli
