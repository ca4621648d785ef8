#include <kodet/core/random.hpp>
#include <kodet/geometry/direction_sort.hpp>
#include <kodet/geometry/ray_caster.hpp>
#include <kodet/photon/directions.hpp>

#include "optics.hpp"

#ifdef KODET_BENCH_EMBREE
#include "embree_scene.hpp"
#endif

namespace kodet::bench {
namespace {

enum class Pattern { sorted, unsorted, random, axis_parallel };

struct MakeRays {
  Pattern pattern;
  std::uint32_t const* order;
  Ray* rays;
  Vec3f* directions;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    RandomStream const random{1, 0, static_cast<std::uint64_t>(order != nullptr ? order[i] : i)};
    Uniforms const u = random.draw(0, 0);
    Uniforms const v = random.draw(0, 1);
    Ray ray{{}, random_isotropic(u.a, u.b)};
    if (pattern == Pattern::random || pattern == Pattern::axis_parallel)
      ray.origin = 13000 * std::cbrt(v.c) * random_isotropic(v.a, v.b);
    if (pattern == Pattern::axis_parallel) {
      float const sign = u.c < 0.5F ? -1 : 1;
      auto const axis = static_cast<int>(3 * u.d);
      ray.direction = {axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
    }
    rays[i] = ray;
    directions[i] = ray.direction;
  }
};

template <class Exec>
Array<Ray, Exec> make_rays(Exec const& exec, Pattern pattern, std::size_t count) {
  auto rays = allocate<Ray>(exec, "rays", count);
  auto const directions = allocate<Vec3f>(exec, "directions", count);
  Kokkos::parallel_for(Range<Exec>(exec, 0, count),
                       MakeRays{pattern, nullptr, rays.data(), directions.data()});
  if (pattern == Pattern::sorted) {
    DirectionSorter<Exec> sorter;
    auto const order = sorter.order(exec, directions);
    Kokkos::parallel_for(Range<Exec>(exec, 0, count),
                         MakeRays{pattern, order.data(), rays.data(), directions.data()});
    exec.fence();
  }
  return rays;
}

template <class Exec>
void cast(benchmark::State& state, Exec const& exec, Pattern pattern, std::size_t count) {
  SceneFile const file = read_scene_file(sphere10k("centre"));
  Geometry<Exec> const geometry(exec, file.scene.assembly());
  auto const rays = make_rays(exec, pattern, count);
  auto const hits = allocate<RayHit>(exec, "hits", count);
  RayCaster<Exec> caster;
  measure(state, count, [&] { caster.nearest_hits(exec, geometry, rays, hits); });
}

#ifdef KODET_BENCH_EMBREE
void cast_with_embree(benchmark::State& state, Pattern pattern, std::size_t count) {
  SceneFile const file = read_scene_file(sphere10k("centre"));
  EmbreeScene const scene(file.scene.assembly());
  auto const rays = make_rays(Kokkos::OpenMP(), pattern, count);
  std::vector<RayHit> hits(count);
  measure(state, count, [&] { scene.nearest_hits({rays.data(), count}, hits); });
}
#endif

Suite const rays([](Backend backend) {
  Size const size = large_size(backend);
  for (auto const& entry : {std::pair{"sorted", Pattern::sorted},
                            {"unsorted", Pattern::unsorted},
                            {"random", Pattern::random},
                            {"axis_parallel", Pattern::axis_parallel}}) {
    std::string const name = text(entry.first, '/', size.name);
    add(backend, "rays/" + name, [=](benchmark::State& state) {
      with_backend(backend, [&](auto const& exec) { cast(state, exec, entry.second, size.items); });
    });
#ifdef KODET_BENCH_EMBREE
    if (backend == Backend::openmp) {
      add(backend, "rays_embree/" + name,
          [=](benchmark::State& state) { cast_with_embree(state, entry.second, size.items); });
    }
#endif
  }
});

}  // namespace
}  // namespace kodet::bench
