// Traces rays with your own Views and execution space instance: in your own kernel, and then as a batch.
#include <iostream>

#include <Kokkos_Core.hpp>

#include <kodet/geometry/ray_caster.hpp>
#include <kodet/geometry/shapes.hpp>

using Exec = Kokkos::DefaultExecutionSpace;

void trace(Exec const& exec) {
  kodet::Mesh const box = kodet::make_box({200, 200, 200});
  kodet::Geometry<Exec> const geometry(exec, {.solids = {{&box}}, .placements = {{.solid = 0}}});

  // Parallel rays, 10 mm apart, over a square metre.
  constexpr int side = 100;
  Kokkos::View<kodet::Ray*, Exec::memory_space> const rays("rays", side * side);
  Kokkos::View<kodet::RayHit*, Exec::memory_space> const own("own", rays.size()), batch("batch", rays.size());
  Kokkos::RangePolicy<Exec> const all(exec, 0, rays.size());

  auto const tree = geometry.tree();
  int shaded = 0;
  Kokkos::parallel_reduce(
      "shadow", all,
      KOKKOS_LAMBDA(int i, int& sum) {
        int const row = i / side;
        rays(i) = {{10.0F * (i % side) - 495, 10.0F * row - 495, -1000}, {0, 0, 1}};
        own(i) = kodet::nearest_hit(tree, kodet::Vec3d(rays(i).origin), rays(i).direction);
        if (own(i).found()) ++sum;
      },
      shaded);

  kodet::RayCaster<Exec> caster;
  caster.nearest_hits(exec, geometry, rays, batch);  // enqueued on exec
  int same = 0;
  Kokkos::parallel_reduce(
      "compare", all, KOKKOS_LAMBDA(int i, int& sum) { sum += own(i).distance == batch(i).distance ? 1 : 0; },
      same);
  std::cout << "the shadow covers " << shaded * 1e-4 << " square metres; the batch agrees on " << same
            << " rays\n";
}

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
#ifdef KOKKOS_ENABLE_CUDA
  trace(Kokkos::Experimental::partition_space(Exec(), 1)[0]);  // a stream of its own
#else
  trace(Exec());
#endif
}
