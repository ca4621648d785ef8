// Reconstructs a disc from its sinogram, in Views.
#include <iomanip>
#include <iostream>
#include <numbers>

#include <kodet/tomo/reconstruct.hpp>

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  using Exec = Kokkos::DefaultExecutionSpace;
  Exec const exec;

  constexpr int angles = 180;
  constexpr int columns = 129;
  kodet::tomo::Geometry geometry{.columns = columns, .center = 64};
  for (int i = 0; i < angles; ++i) geometry.angles.push_back(std::numbers::pi * i / angles);

  // A disc of radius 40 pixels that attenuates 0.02 a pixel looks the same from every side.
  kodet::Stack<float, Exec> const sinograms("sinograms", 1, angles, columns);
  Kokkos::parallel_for(
      "disc", Kokkos::RangePolicy<Exec>(exec, 0, angles * columns), KOKKOS_LAMBDA(int i) {
        float const offset = i % columns - 64;
        sinograms(0, i / columns, i % columns) = 0.02F * 2 * sqrtf(fmaxf(40 * 40 - offset * offset, 0));
      });

  kodet::Stack<float, Exec> const slices("slices", 1, columns, columns);
  kodet::tomo::Reconstructor<Exec> reconstructor(exec, geometry, {.method = kodet::tomo::Method::exact});
  reconstructor.apply(exec, sinograms, slices);  // enqueued on exec
  exec.fence();

  auto const result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), slices);
  std::cout << "the middle is " << std::setprecision(2) << result(0, 64, 64) << " a pixel\n";
}
