// Seeds a few generated events on Kokkos's default execution space, with one workspace.

#include <iostream>

#include <kodet/seeding/generator.hpp>
#include <kodet/seeding/parameters.hpp>
#include <kodet/seeding/seeder.hpp>

namespace seeding = kodet::seeding;

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;

  seeding::Cuts cuts;
  cuts.minPt = 500;
  cuts.rMax = 200;
  cuts.impactMax = 3;
  seeding::Seeder seeder(exec, cuts);

  seeding::GeneratorOptions options;
  for (options.seed = 0; options.seed < 3; ++options.seed) {
    auto const points = kodet::upload(exec, "points", seeding::generate_event(options).points);
    auto const seeds = seeder.find(exec, points).seeds;

    auto const tracks = kodet::allocate<seeding::TrackParameters>(exec, "tracks", seeds.size());
    seeding::estimate_parameters(exec, points, seeds, cuts.bFieldInZ, tracks);
    std::cout << points.size() << " points, " << seeds.size() << " seeds; the first has a pt of "
              << kodet::download(exec, tracks).at(0).pt << " MeV\n";
  }
}
