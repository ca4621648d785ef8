// Builds a small detector in code, and sends the light of a particle's steps through it.
#include <iostream>

#include <Kokkos_Core.hpp>

#include <kodet/daq/simulator.hpp>
#include <kodet/geometry/shapes.hpp>

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);

  kodet::SceneDescription scene{.world = "water"};
  scene.materials.push_back(
      {.name = "water", .refractive_index = {{300, 1.36}, {700, 1.33}}, .absorption_length = 2e4});
  scene.surfaces.push_back({"sensor", kodet::SimpleSurface{.detect = 0.25, .absorb = 0.75}});
  scene.solids.push_back({"disc", {{kodet::make_cylinder(400, 10), "water", "water", "sensor"}}});
  scene.placements.push_back(
      {.solid = "disc", .transforms = {{{-800, 0, 1000}}, {{800, 0, 1000}}}, .channels = true});

  // What a Geant4 stepping action would collect.
  std::vector<kodet::ParticleStep> const steps{
      {.start = {0, 0, 0}, .displacement = {0, 0, 50}, .time = 0, .beta = 1, .charge = -1},
      {.start = {0, 0, 50}, .displacement = {5, 0, 50}, .time = 0.17F, .beta = 0.98F, .charge = -1}};

  kodet::Simulator simulator(kodet::available_backends().front(), scene, {.time_sigma = 1});
  for (kodet::Readout const& readout : simulator.run(kodet::ParticleSteps{steps}).readouts) {
    std::cout << "channel " << readout.channel << ": " << readout.count << " pulses, the first at "
              << readout.time << " ns\n";
  }
}
