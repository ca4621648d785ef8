#include <kodet/backends/kokkos.hpp>
#include <kodet/cli/session.hpp>

namespace kodet::cli {

Session::Session() {
  // Kokkos would advise on thread binding at every start.
  char program[] = "kodet";
  char quiet[] = "--kokkos-disable-warnings";
  char* arguments[] = {program, quiet, nullptr};
  int count = 2;
  Kokkos::initialize(count, arguments);
}

Session::~Session() { Kokkos::finalize(); }

}  // namespace kodet::cli
