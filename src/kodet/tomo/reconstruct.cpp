#include <kodet/core/stop.hpp>
#include <kodet/tomo/checks.hpp>
#include <kodet/tomo/filter.hpp>
#include <kodet/tomo/gridding.hpp>
#include <kodet/tomo/iterative.hpp>
#include <kodet/tomo/reconstruct.hpp>

namespace kodet::tomo {
namespace {

/// Groups of 8 are the quickest.
int fewer_slices(int slices) { return slices > 8 ? (slices - 1) / 8 * 8 : slices - 1; }

Sampling whole_slice(Geometry geometry) {
  geometry.region.reset();
  return geometry;
}

struct CropRegion {
  Pixels<float const> whole;
  Region region;
  Pixels<float> slices;

  KOKKOS_FUNCTION void operator()(int slice, int y, int x) const {
    slices(slice, y, x) = whole(slice, region.y + y, region.x + x);
  }
};

}  // namespace

template <class Exec>
struct Reconstructor<Exec>::Steps {
  Geometry geometry;
  Algorithm algorithm;
  Sampling input;
  Sampling sampling;  ///< After the filter, if there is one.
  std::unique_ptr<RowFilter<Exec>> filter{};
  std::unique_ptr<Backprojector<Exec>> exact{};
  std::unique_ptr<FourierBackprojector<Exec>> fast{};
  std::unique_ptr<IterativeSolver<Exec>> solver{};
  Array<float, Exec> buffer{};
  int batch = 0;
  int most_wanted = 0;

  /// Takes as many of the wanted slices at once as the device's memory allows.
  void plan_batch(Exec const& exec, int wanted) {
    if (wanted <= most_wanted) return;
    most_wanted = wanted;
    auto const bytes = [&](int slices) { return workspace_bytes(exec, geometry, algorithm, slices); };
    // A buffer that grows takes a quarter more.
    std::size_t const room = free_device_bytes(exec) / 4 * 3;
    int fitting = wanted;
    while (is_gpu<Exec> && fitting > 1 && bytes(fitting) > room) fitting = fewer_slices(fitting);
    batch = max(batch, fitting);
  }

  void filter_and_backproject(Exec const& exec, Stack<float const, Exec> const& sinograms,
                              Stack<float, Exec> const& slices) {
    auto const filtered = reserve_stack<float>(exec, buffer, "kodet::tomo::filtered", slices.extent(0),
                                               sampling.directions.size(), sampling.columns);
    filter->apply(exec, sinograms, filtered);
    if (exact) exact->apply(exec, filtered, slices);
    if (fast) fast->apply(exec, filtered, slices);
  }

  void iterate(Exec const& exec, Stack<float const, Exec> const& sinograms,
               Stack<float, Exec> const& slices) {
    auto const whole = reserve_stack<float>(exec, buffer, "kodet::tomo::whole_slices", slices.extent(0),
                                            sampling.size, sampling.size);
    if (algorithm.method == Method::sirt) solver->sirt(exec, sinograms, whole, iteration_count(algorithm));
    if (algorithm.method == Method::cgls) solver->cgls(exec, sinograms, whole, iteration_count(algorithm));
    for_each_pixel(exec, "kodet::tomo::crop_region", slices, CropRegion{whole, sampling.region, slices});
  }
};

template <class Exec>
Reconstructor<Exec>::Reconstructor(Exec const& exec, Geometry const& geometry, Algorithm const& algorithm)
    : steps_(new Steps{geometry, algorithm, geometry, filtered_sampling(geometry)}) {
  validate(algorithm);
  if (is_iterative(algorithm.method)) {
    steps_->solver = std::make_unique<IterativeSolver<Exec>>(exec, whole_slice(geometry));
    return;
  }
  steps_->filter = std::make_unique<RowFilter<Exec>>(exec, geometry, algorithm.filter);
  if (algorithm.method == Method::fast) {
    steps_->fast = std::make_unique<FourierBackprojector<Exec>>(exec, steps_->sampling);
  } else {
    steps_->exact = std::make_unique<Backprojector<Exec>>(exec, steps_->sampling);
  }
}

template <class Exec>
Reconstructor<Exec>::~Reconstructor() = default;

template <class Exec>
void Reconstructor<Exec>::apply(Exec const& exec, Stack<float const, Exec> const& sinograms,
                                Stack<float, Exec> const& slices, std::size_t first_slice) {
  int const total = detail::require_shapes(steps_->input, sinograms, slices);
  detail::require_finite(exec, sinograms, "sinograms", first_slice);
  steps_->plan_batch(exec, min(total, slices_at_once(steps_->input)));
  auto const step = steps_->solver ? &Steps::iterate : &Steps::filter_and_backproject;
  for (int first = 0; first < total; first += steps_->batch) {
    StopCheck::poll();
    int const count = min(steps_->batch, total - first);
    (*steps_.*step)(exec, images_of(sinograms, first, count), images_of(slices, first, count));
  }
}

template <class Exec>
std::size_t Reconstructor<Exec>::workspace_bytes(Exec const& exec, Geometry const& geometry,
                                                 Algorithm const& algorithm, int slices) {
  slices = min(slices, slices_at_once(geometry));
  if (is_iterative(algorithm.method)) {
    Sampling const sampling = whole_slice(geometry);
    return IterativeSolver<Exec>::workspace_bytes(sampling, slices) +
           slices * square<std::size_t>(sampling.size) * sizeof(float);
  }
  Sampling const sampling = filtered_sampling(geometry);
  return RowFilter<Exec>::workspace_bytes(exec, geometry, slices) +
         slices * sampling.directions.size() * sampling.columns * sizeof(float) +
         (algorithm.method == Method::fast ? FourierBackprojector<Exec>::workspace_bytes(sampling, slices)
                                           : Backprojector<Exec>::workspace_bytes(sampling, slices));
}

#define KODET_INSTANTIATE(Exec) template class Reconstructor<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)
#undef KODET_INSTANTIATE

}  // namespace kodet::tomo
