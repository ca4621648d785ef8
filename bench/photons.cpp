#include <kodet/daq/simulator.hpp>
#include <kodet/photon/source.hpp>
#include <kodet/photon/transport.hpp>

#include "detectors.hpp"
#include "optics.hpp"

namespace kodet::bench {
namespace {

using MakeDetector = std::function<Detector()>;

MakeDetector from_reference(std::string const& name) {
  return [=] {
    SceneFile const file = read_scene_file(reference_scene(name));
    return Detector{file.scene, std::get<Flash>(*file.source)};
  };
}

template <class Exec>
void transport(benchmark::State& state, Exec const& exec, Detector const& detector, std::size_t count) {
  Scene<Exec> const scene(exec, detector.scene);
  auto const photons = allocate<Photon>(exec, "photons", count);
  Transport<Exec> transport;
  TransportOptions options;
  measure(
      state, count, [&] { generate(exec, detector.flash, {++options.seed}, photons); },
      [&] { transport.propagate(exec, scene, photons, options); });

  double steps = 0;
  auto const sample = download(exec, slice(photons, 0, std::min<std::size_t>(count, 100'000)));
  for (Photon const& photon : sample) steps += photon.steps;
  state.counters["steps"] = steps / static_cast<double>(sample.size());
}

void add_transport(Backend backend, std::string const& name, MakeDetector const& make, Size const& size) {
  add(backend, text("transport/", name, '/', size.name), [=](benchmark::State& state) {
    with_backend(backend, [&](auto const& exec) { transport(state, exec, make(), size.items); });
  });
}

void add_scene_build(Backend backend, std::string const& name, MakeDetector const& make) {
  add(backend, "scene_build/" + name, [=](benchmark::State& state) {
    Detector const detector = make();
    measure(state, 1, [&] {
      state.counters["bytes"] = static_cast<double>(Simulator(backend, detector.scene).scene_bytes());
    });
  });
}

/// Flashes to hits and readouts on the host.
void add_events(Backend backend, std::size_t events, std::size_t photons) {
  add(backend, text("events/blue/", events, 'x', photons), [=](benchmark::State& state) {
    SceneFile const file = read_scene_file(sphere10k("offcentre_blue"));
    Simulator simulator(backend, file.scene, file.daq);
    FlashEvents const light{std::get<Flash>(*file.source), sized(photons, 100), sized(events, 2)};
    measure(state, light.events * light.photons, [&] { simulator.run(light, {}, [](Results const&) {}); });
  });
}

void host_to_channels(benchmark::State& state, Backend backend, std::size_t count) {
  SceneFile const file = read_scene_file(sphere10k("offcentre_blue"));
  std::vector<Vec3f> position(count), direction(count), polarization(count);
  std::vector<float> wavelength(count), time(count);
  {
    auto const photons = allocate<Photon>(Kokkos::OpenMP(), "photons", count);
    generate(Kokkos::OpenMP(), std::get<Flash>(file.source.value()), {}, photons);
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
  Size const medium = backend == Backend::cuda ? Size{4'000'000, "4M"} : Size{200'000, "200k"};
  add_transport(backend, "centre", from_reference("optics/sphere10k/centre"), large);
  for (Size const& size : {large, Size{500'000, "500k"}, Size{10'000, "10k"}})
    add_transport(backend, "blue", from_reference("optics/sphere10k/offcentre_blue"), size);
  for (char const* name : {"prism", "rayleigh", "light_guide", "lambert_cavity", "wls"})
    add_transport(backend, name, from_reference(text("geant4/", name)), medium);

  MakeDetector const large_mesh = [] { return single_mesh(sized(1000, 4)); };
  MakeDetector const large_tank = [] { return tank(sized(103'000, 300)); };
  add_transport(backend, "scintillator", [] { return scintillator(sized(2000, 20)); }, medium);
  add_transport(backend, "fibre", [] { return fibre(sized(1000, 20)); }, medium);
  add_transport(backend, "coated_tubes", [] { return coated_tubes(sized(2000, 20)); }, medium);
  add_transport(backend, "touching_crystals", [] { return touching_crystals(sized(16, 2)); }, medium);
  add_transport(backend, "ground_crystals", [] { return ground_crystals(sized(16, 2)); }, medium);
  add_transport(backend, "single_mesh", large_mesh, medium);
  add_transport(backend, "tank", large_tank, medium);
  add_scene_build(backend, "single_mesh", large_mesh);
  add_scene_build(backend, "tank", large_tank);

  add_events(backend, 1, 100);
  add_events(backend, 1, 10'000'000);
  add_events(backend, 100'000, 100);
  add(backend, "host_to_channels/blue/" + large.name,
      [=](benchmark::State& state) { host_to_channels(state, backend, large.items); });
  add(backend, "scene_load", [=](benchmark::State& state) { scene_load(state, backend); });
});

}  // namespace
}  // namespace kodet::bench
