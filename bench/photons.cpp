#include <kodet/daq/simulator.hpp>
#include <kodet/photon/source.hpp>
#include <kodet/photon/transport.hpp>

#include "optics.hpp"

namespace kodet::bench {
namespace {

template <class Exec>
void transport(benchmark::State& state, Exec const& exec, Path const& path, std::size_t count) {
  SceneFile const file = read_scene_file(path);
  Scene<Exec> const scene(exec, file.scene);

  auto const photons = allocate<Photon>(exec, "photons", count);
  Transport<Exec> transport;
  TransportOptions options;
  measure(
      state, count, [&] { generate(exec, std::get<Flash>(*file.source), {++options.seed}, photons); },
      [&] { transport.propagate(exec, scene, photons, options); });
}

void add_transport(Backend backend, std::string const& name, std::string const& scene, Size const& size) {
  add(backend, text("transport/", name, '/', size.name), [=](benchmark::State& state) {
    with_backend(backend,
                 [&](auto const& exec) { transport(state, exec, reference_scene(scene), size.items); });
  });
}

void host_to_channels(benchmark::State& state, Backend backend, std::size_t count) {
  SceneFile const file = read_scene_file(sphere10k("offcentre_blue"));
  std::vector<Vec3f> position(count), direction(count), polarization(count);
  std::vector<float> wavelength(count), time(count);
  {
    auto const photons = allocate<Photon>(Kokkos::OpenMP(), "photons", count);
    generate(Kokkos::OpenMP(), std::get<Flash>(*file.source), {}, photons);
    for (std::size_t i = 0; i < count; ++i) {
      position[i] = Vec3f(photons[i].position);
      direction[i] = photons[i].direction;
      polarization[i] = photons[i].polarization;
      wavelength[i] = photons[i].wavelength;
    }
  }
  Simulator simulator(backend, file.scene, file.daq);
  SimulationOptions options;
  options.keep_hits = false;
  measure(state, count, [&] {
    state.counters["channels_hit"] = static_cast<double>(
        simulator.run(PhotonArrays{position, {}, direction, wavelength, polarization, time}, options)
            .readouts.size());
  });
}

void scene_load(benchmark::State& state, Backend backend) {
  measure(state, 1, [&] {
    SceneFile const file = read_scene_file(sphere10k("centre"));
    state.counters["bytes"] = static_cast<double>(Simulator(backend, file.scene, file.daq).scene_bytes());
  });
}

Suite const photons([](Backend backend) {
  Size const large = large_size(backend);
  add_transport(backend, "centre", "optics/sphere10k/centre", large);
  for (Size const& size : {large, Size{500'000, "500k"}, Size{10'000, "10k"}})
    add_transport(backend, "blue", "optics/sphere10k/offcentre_blue", size);
  for (char const* name : {"prism", "rayleigh", "light_guide", "lambert_cavity", "wls"}) {
    add_transport(backend, name, text("geant4/", name),
                  backend == Backend::cuda ? Size{4'000'000, "4M"} : Size{200'000, "200k"});
  }
  add(backend, "host_to_channels/blue/" + large.name,
      [=](benchmark::State& state) { host_to_channels(state, backend, large.items); });
  add(backend, "scene_load", [=](benchmark::State& state) { scene_load(state, backend); });
});

}  // namespace
}  // namespace kodet::bench
