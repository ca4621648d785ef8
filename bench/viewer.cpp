#include <kodet/daq/simulator.hpp>
#include <kodet/viewer/renderer.hpp>
#include <kodet/viewer/viewer.hpp>

#include "optics.hpp"

namespace kodet::bench {
namespace {

/// About 1,500 hit channels.
std::vector<Readout> one_event(Backend backend, SceneFile const& file) {
  Flash flash;
  flash.shortest_wavelength = 300;
  flash.longest_wavelength = 700;
  return Simulator(backend, file.scene, file.daq).run(FlashEvents{flash, 50'000}).readouts;
}

template <class Exec>
void recolour(benchmark::State& state, Exec const& exec, Backend backend) {
  SceneFile const file = read_scene_file(sphere10k("centre"));
  std::vector<Readout> const event = one_event(backend, file);
  Renderer<Exec> renderer(exec, Geometry<Exec>(exec, file.scene.assembly()), file.scene);
  Array<Readout const, Exec> const hits = upload(exec, "hits", event);
  ColorScale const scale = fit_scale(event, HitQuantity::time);
  // Not measure(): pausing the clock would take as long as the work.
  auto const work = [&] {
    renderer.show_event(exec, hits, scale);
    exec.fence();
  };
  work();
  for ([[maybe_unused]] auto iteration : state) work();
  state.SetItemsProcessed(state.iterations());
  state.counters["channels_hit"] = static_cast<double>(event.size());
}

void recolour_from_host(benchmark::State& state, Backend backend) {
  SceneFile const file = read_scene_file(sphere10k("centre"));
  std::vector<Readout> const event = one_event(backend, file);
  Viewer viewer(backend, file.scene);
  measure(state, 1, [&] { viewer.show_event(event, fit_scale(event, HitQuantity::time)); });
}

/// With `see_through`, no part is opaque, so no ray ends before it has all its layers.
template <class Exec>
void frame(benchmark::State& state, Exec const& exec, bool inside, bool see_through) {
  SceneFile file = read_scene_file(sphere10k("centre"));
  for (Solid& solid : file.scene.solids) {
    for (Part& part : solid.parts) {
      if (see_through) part.color = Color{180, 200, 220, 64};
    }
  }
  Geometry<Exec> const geometry(exec, file.scene.assembly());
  Renderer<Exec> const renderer(exec, geometry, file.scene);
  FrameOptions options{.width = sized(1920, 64), .height = sized(1080, 36)};
  // From outside, the sphere fills the picture's height.
  options.camera = inside ? Camera{{0, 0, 0}, {1, 0.3, 0.2}} : Camera{{36'000, -19'000, 12'000}, {0, 0, 0}};
  auto const pixels = allocate<Color>(exec, "pixels", options.pixels());
  measure(state, 1, [&] { renderer.render(exec, options, pixels); });
}

Suite const viewer([](Backend backend) {
  add(backend, "viewer/recolour", [=](benchmark::State& state) {
    with_backend(backend, [&](auto const& exec) { recolour(state, exec, backend); });
  });
  add(backend, "viewer/recolour_from_host",
      [=](benchmark::State& state) { recolour_from_host(state, backend); });
  for (bool const see_through : {true, false}) {
    for (bool const inside : {true, false}) {
      add(backend, text("viewer/", inside ? "inside" : "outside", see_through ? "" : "_default_colours"),
          [=](benchmark::State& state) {
            with_backend(backend, [&](auto const& exec) { frame(state, exec, inside, see_through); });
          });
    }
  }
});

}  // namespace
}  // namespace kodet::bench
