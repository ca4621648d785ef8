#include <Kokkos_Core.hpp>
#include <gmock/gmock.h>

#include <kodet/mpi/world.hpp>

int main(int argc, char** argv) {
  auto const world = kodet::mpi::start_world();
  testing::InitGoogleMock(&argc, argv);
  Kokkos::ScopeGuard const kokkos(argc, argv);
  return RUN_ALL_TESTS();
}
