// Under mpirun: each rank simulates its share of the events, and all get the histograms of them all.
#include <iostream>

#include <Kokkos_Core.hpp>

#include <kodet/geometry/shapes.hpp>
#include <kodet/mpi/communicator.hpp>
#include <kodet/pdf/shared_analysis.hpp>

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  {
    Kokkos::ScopeGuard const kokkos(argc, argv);
    kodet::mpi::Communicator ranks(MPI_COMM_WORLD);

    kodet::SceneDescription scene{.world = "air"};
    scene.materials.push_back({.name = "air"});
    scene.surfaces.push_back({"sensor", kodet::SimpleSurface{.detect = 1}});
    scene.solids.push_back({"ball", {{kodet::make_sphere(100), "air", "air", "sensor"}}});
    scene.placements.push_back({.solid = "ball", .transforms = {{{0, 0, 1000}}}, .channels = true});
    kodet::FlashEvents const light{{.shortest_wavelength = 400, .longest_wavelength = 400}, 400, 1000};

    // An error on any rank in here is thrown on all of them.
    ranks.together([&] {
      auto const analyzer = kodet::Analyzer::create(kodet::available_backends().front(), scene);
      kodet::FlashEvents const share = kodet::share_of(ranks, light);
      std::optional<kodet::Histograms> own;
      if (share.events > 0) own = analyzer->histograms(share, {.window = {{0, 10}}}, {});
      kodet::Histograms const all = kodet::reduce(ranks, own);
      if (ranks.rank() == 0)
        std::cout << "hit in " << all.occupancy.hits[0] << " of " << all.occupancy.trials << " events\n";
    });
  }
  MPI_Finalize();
}
