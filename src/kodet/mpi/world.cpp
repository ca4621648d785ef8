#include <kodet/mpi/communicator.hpp>
#include <kodet/mpi/world.hpp>

namespace kodet::mpi {
namespace {

struct Library {
  Library() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  }
  ~Library() { MPI_Finalize(); }
  Library(Library const&) = delete;
  Library& operator=(Library const&) = delete;
};

struct World : Library, Communicator {
  World() : Communicator(MPI_COMM_WORLD) {}
};

}  // namespace

std::unique_ptr<Ranks> start_world() { return std::make_unique<World>(); }

}  // namespace kodet::mpi
