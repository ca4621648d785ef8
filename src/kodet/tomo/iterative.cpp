#include <kodet/backends/blas.hpp>
#include <kodet/core/stop.hpp>
#include <kodet/tomo/iterative.hpp>

namespace kodet::tomo {
namespace {

/// Leaves out the rays that miss the slice, and the pixels that no ray meets.
struct Invert {
  Pixels<float> sums;

  KOKKOS_FUNCTION void operator()(int image, int row, int column) const {
    float const sum = sums(image, row, column);
    sums(image, row, column) = sum > 1e-3F ? 1 / sum : 0;
  }
};

template <class Exec>
void invert(Exec const& exec, Stack<float, Exec> const& sums) {
  for_each_pixel(exec, "kodet::tomo::invert", 1, sums.extent(1), sums.extent(2), Invert{sums});
}

template <class View>
View one(View const& stack, int image) {
  return images_of(stack, image, 1);
}

float ratio_or_zero(double top, double bottom) { return bottom > 0 ? top / bottom : 0; }

}  // namespace

template <class Exec>
IterativeSolver<Exec>::IterativeSolver(Exec const& exec, Sampling const& sampling)
    : sampling_(sampling), projector_(exec, sampling), backprojector_(exec, sampling) {}

template <class Exec>
Stack<float, Exec> IterativeSolver<Exec>::sinogram_room(Exec const& exec, int buffer, int count) {
  return reserve_stack<float>(exec, sinogram_buffers_[buffer], "kodet::tomo::iterated_sinograms", count,
                              sampling_.directions.size(), sampling_.columns);
}

template <class Exec>
Stack<float, Exec> IterativeSolver<Exec>::slice_room(Exec const& exec, int buffer, int count) {
  return reserve_stack<float>(exec, slice_buffers_[buffer], "kodet::tomo::iterated_slices", count,
                              sampling_.region.height, sampling_.region.width);
}

template <class Exec>
void IterativeSolver<Exec>::sirt(Exec const& exec, Stack<float const, Exec> const& sinograms,
                                 Stack<float, Exec> const& slices, int iterations) {
  ProfiledRegion const profiled("kodet::tomo::sirt");
  int const count = sinograms.extent_int(0);
  require_shape(sinograms, "sinograms", count, sampling_.directions.size(), sampling_.columns);
  require_shape(slices, "slices", count, sampling_.region.height, sampling_.region.width);
  if (count == 0) return;
  Floats const residual = sinogram_room(exec, 0, count);
  Floats const weighted = sinogram_room(exec, 1, count);
  Floats const ray_weights = sinogram_room(exec, 2, 1);
  Floats const update = slice_room(exec, 0, count);
  Floats const pixel_weights = slice_room(exec, 1, 1);

  Kokkos::deep_copy(exec, one(update, 0), 1.0F);
  projector_.apply(exec, one(update, 0), ray_weights);
  invert(exec, ray_weights);
  Kokkos::deep_copy(exec, one(residual, 0), 1.0F);
  backprojector_.apply(exec, one(residual, 0), pixel_weights);
  invert(exec, pixel_weights);

  Kokkos::deep_copy(exec, slices, 0.0F);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    StopCheck::poll();
    projector_.apply(exec, slices, residual);
    blas::axpby(exec, 1, sinograms, -1, residual);
    for (int i = 0; i < count; ++i)
      blas::multiply_add(exec, ray_weights, one(residual, i), 0, one(weighted, i));
    backprojector_.apply(exec, weighted, update);
    for (int i = 0; i < count; ++i)
      blas::multiply_add(exec, pixel_weights, one(update, i), 1, one(slices, i));
  }
}

template <class Exec>
void IterativeSolver<Exec>::cgls(Exec const& exec, Stack<float const, Exec> const& sinograms,
                                 Stack<float, Exec> const& slices, int iterations) {
  ProfiledRegion const profiled("kodet::tomo::cgls");
  int const count = sinograms.extent_int(0);
  require_shape(sinograms, "sinograms", count, sampling_.directions.size(), sampling_.columns);
  require_shape(slices, "slices", count, sampling_.region.height, sampling_.region.width);
  Floats const residual = sinogram_room(exec, 0, count);
  Floats const projected = sinogram_room(exec, 1, count);
  Floats const gradient = slice_room(exec, 0, count);
  Floats const direction = slice_room(exec, 1, count);

  Kokkos::deep_copy(exec, slices, 0.0F);
  Kokkos::deep_copy(exec, direction, 0.0F);
  Kokkos::deep_copy(exec, residual, sinograms);
  std::vector<double> gradient_norms(count, 0.0);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    StopCheck::poll();
    backprojector_.apply(exec, residual, gradient);
    for (int i = 0; i < count; ++i) {
      double const norm = blas::squared_norm(exec, one(gradient, i));
      blas::axpby(exec, 1, one(gradient, i), ratio_or_zero(norm, gradient_norms[i]), one(direction, i));
      gradient_norms[i] = norm;
    }
    projector_.apply(exec, direction, projected);
    for (int i = 0; i < count; ++i) {
      float const step = ratio_or_zero(gradient_norms[i], blas::squared_norm(exec, one(projected, i)));
      blas::axpby(exec, step, one(direction, i), 1, one(slices, i));
      blas::axpby(exec, -step, one(projected, i), 1, one(residual, i));
    }
  }
}

template <class Exec>
std::size_t IterativeSolver<Exec>::workspace_bytes(Sampling const& sampling, int slices) {
  std::size_t const sinogram = sampling.directions.size() * sampling.columns;
  std::size_t const slice = static_cast<std::size_t>(sampling.region.width) * sampling.region.height;
  // SIRT's first calls are on one slice, and a buffer that grows takes a quarter more.
  std::size_t const operators = Projector<Exec>::workspace_bytes(sampling, slices) +
                                Backprojector<Exec>::workspace_bytes(sampling, slices);
  return (2 * slices * (sinogram + slice) + sinogram) * sizeof(float) + operators + operators / 4;
}

#define KODET_INSTANTIATE(Exec) template class IterativeSolver<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet::tomo
