#include <kodet/backends/blas.hpp>
#include <kodet/backends/crew_tasks.hpp>
#include <kodet/core/stop.hpp>
#include <kodet/tomo/checks.hpp>
#include <kodet/tomo/column_sums.hpp>
#include <kodet/tomo/iterative.hpp>

namespace kodet::tomo {
namespace {

/// Gives every image the same weights. Leaves out the rays that miss the slice, and the pixels that no ray
/// meets.
struct InvertSums {
  Pixels<float const> sums;
  Pixels<float> weights;

  KOKKOS_FUNCTION void operator()(int image, int row, int column) const {
    float const sum = sums(0, row, column);
    weights(image, row, column) = sum > 1e-3F ? 1 / sum : 0;
  }
};

// In CGLS each slice has factors of its own. Kokkos Kernels would need a launch and a wait for each slice, or
// else sum in no fixed order.

/// What each slice's iteration carries along.
struct Factors {
  double* gradient_norms;
  float* ratios;
};

/// Finishes an image's squared norm. For a gradient, the ratio is that to the gradient before; for a
/// projected direction, it is the length of the step.
struct FinishNorm {
  double const* column_sums;
  int columns;
  bool of_gradient;
  Factors factors;

  KODET_FUNCTION void operator()(int image) const {
    double norm = 0;
    for (int i = crew::lane(); i < columns; i += crew::size)
      norm += column_sums[std::int64_t{image} * columns + i];
    norm = crew::sum(norm);
    if (crew::lane() != 0) return;
    double const stored = factors.gradient_norms[image];
    double const top = of_gradient ? norm : stored, bottom = of_gradient ? stored : norm;
    factors.ratios[image] = bottom > 0 ? top / bottom : 0;
    if (of_gradient) factors.gradient_norms[image] = norm;
  }
};

/// result = base + sign * ratio * step, where the result may be either of the others.
struct AddScaled {
  Pixels<float const> base;
  float sign;
  float const* ratios;
  Pixels<float const> step;
  Pixels<float> result;

  KOKKOS_FUNCTION void operator()(int image, int row, int column) const {
    result(image, row, column) = base(image, row, column) + sign * ratios[image] * step(image, row, column);
  }
};

}  // namespace

template <class Exec>
IterativeSolver<Exec>::IterativeSolver(Exec const& exec, Sampling const& sampling)
    : sampling_(sampling), projector_(exec, sampling), backprojector_(exec, sampling) {}

template <class Exec>
typename IterativeSolver<Exec>::Room IterativeSolver<Exec>::begin(Exec const& exec,
                                                                  Stack<float const, Exec> const& sinograms,
                                                                  Floats const& slices, int iterations) {
  if (iterations < 0) throw InputError("the number of iterations is ", iterations, "; use 0 or more");
  int const count = detail::require_shapes(sampling_, sinograms, slices);
  detail::require_finite(exec, sinograms, "sinograms");
  Kokkos::deep_copy(exec, slices, 0.0F);
  auto const like = [&](auto const& stack, Array<float, Exec>& buffer) {
    return reserve_stack<float>(exec, buffer, "kodet::tomo::iterated", count, stack.extent(1),
                                stack.extent(2));
  };
  return {{like(sinograms, buffers_[0]), like(sinograms, buffers_[1])},
          {like(slices, buffers_[2]), like(slices, buffers_[3])}};
}

template <class Exec>
void IterativeSolver<Exec>::sirt(Exec const& exec, Stack<float const, Exec> const& sinograms,
                                 Stack<float, Exec> const& slices, int iterations) {
  ProfiledRegion const profiled("kodet::tomo::sirt");
  Room const room = begin(exec, sinograms, slices, iterations);
  if (slices.size() == 0) return;
  auto const& [residual, ray_weights] = room.sinograms;
  auto const& [update, pixel_weights] = room.slices;
  Floats const weighted = reserve_stack<float>(exec, buffers_[4], "kodet::tomo::iterated", residual.extent(0),
                                               residual.extent(1), residual.extent(2));

  Floats const one_sinogram = images_of(residual, 0, 1), one_slice = images_of(update, 0, 1);
  Kokkos::deep_copy(exec, one_slice, 1.0F);
  projector_.apply(exec, one_slice, one_sinogram);
  for_each_pixel(exec, "kodet::tomo::ray_weights", ray_weights, InvertSums{one_sinogram, ray_weights});
  Kokkos::deep_copy(exec, one_sinogram, 1.0F);
  backprojector_.apply(exec, one_sinogram, one_slice);
  for_each_pixel(exec, "kodet::tomo::pixel_weights", pixel_weights, InvertSums{one_slice, pixel_weights});

  for (int iteration = 0; iteration < iterations; ++iteration) {
    StopCheck::poll();
    if (iteration > 0) {
      projector_.apply(exec, slices, residual);
      blas::axpby(exec, 1, sinograms, -1, residual);
    }
    blas::multiply_add(exec, ray_weights, iteration > 0 ? Stack<float const, Exec>(residual) : sinograms, 0,
                       weighted);
    backprojector_.apply(exec, weighted, update);
    blas::multiply_add(exec, pixel_weights, update, 1, slices);
  }
}

template <class Exec>
void IterativeSolver<Exec>::cgls(Exec const& exec, Stack<float const, Exec> const& sinograms,
                                 Stack<float, Exec> const& slices, int iterations) {
  ProfiledRegion const profiled("kodet::tomo::cgls");
  Room const room = begin(exec, sinograms, slices, iterations);
  if (slices.size() == 0) return;
  auto const& [residual, projected] = room.sinograms;
  auto const& [gradient, direction] = room.slices;
  int const count = slices.extent_int(0);
  auto const sums = reserve_stack<double>(exec, sums_, "kodet::tomo::norms", 1,
                                          1 + max(slices.extent(2), sinograms.extent(2)), count);
  double* const column_sums = sums.data() + count;
  Factors const factors = {
      sums.data(), reserve_stack<float>(exec, buffers_[4], "kodet::tomo::ratios", 1, 1, count).data()};
  auto const find_ratios = [&](Floats const& images, bool of_gradient) {
    detail::sum_columns<2>(exec, "kodet::tomo::sum_squares", Pixels<float const>(images), 1, column_sums);
    crew::for_each_task(exec, "kodet::tomo::finish_norms", count,
                        FinishNorm{column_sums, images.extent_int(2), of_gradient, factors});
  };
  auto const add_scaled = [&](Floats const& result, Floats const& base, float sign, Floats const& step) {
    for_each_pixel(exec, "kodet::tomo::add_scaled", result,
                   AddScaled{base, sign, factors.ratios, step, result});
  };

  Kokkos::deep_copy(exec, slice(sums_, 0, count), 0.0);
  Kokkos::deep_copy(exec, direction, 0.0F);
  Kokkos::deep_copy(exec, residual, sinograms);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    StopCheck::poll();
    backprojector_.apply(exec, residual, gradient);
    find_ratios(gradient, true);
    add_scaled(direction, gradient, 1, direction);
    projector_.apply(exec, direction, projected);
    find_ratios(projected, false);
    add_scaled(slices, slices, 1, direction);
    add_scaled(residual, residual, -1, projected);
  }
}

template <class Exec>
std::size_t IterativeSolver<Exec>::workspace_bytes(Sampling const& sampling, int slices) {
  std::size_t const sinogram = sampling.directions.size() * sampling.columns;
  std::size_t const slice = static_cast<std::size_t>(sampling.region.width) * sampling.region.height;
  std::size_t const sums = 1 + max(sampling.columns, sampling.region.width);
  // SIRT's first calls are on one slice, and a buffer that grows takes a quarter more.
  std::size_t const operators = Projector<Exec>::workspace_bytes(sampling, slices) +
                                Backprojector<Exec>::workspace_bytes(sampling, slices);
  return slices * ((3 * sinogram + 2 * slice) * sizeof(float) + sums * sizeof(double)) + operators +
         operators / 4;
}

#define KODET_INSTANTIATE(Exec) template class IterativeSolver<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)
#undef KODET_INSTANTIATE

}  // namespace kodet::tomo
