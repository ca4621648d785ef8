#include <kodet/tomo/backproject.hpp>
#include <kodet/tomo/host.hpp>
#include <kodet/tomo/project.hpp>
#include <kodet/tomo/reconstruct.hpp>
#include <kodet/tomo/staging.hpp>

namespace kodet::tomo {
namespace {

using detail::ImageShape;
using detail::sinogram_shape;
using detail::slice_shape;

template <template <class> class Operator, class... Arguments>
LargeVector<float> run(Backend backend, std::span<float const> input, ImageShape from, ImageShape to,
                       Geometry const& geometry, Arguments const&... arguments) {
  return with_backend(backend, [&]<class Exec>(Exec const& exec) {
    Operator<Exec> operation(exec, geometry, arguments...);
    Array<float, Exec> input_buffer;
    Array<float, Exec> output_buffer;
    std::size_t const images = from.count_in(input.size());
    LargeVector<float> output(images * to.size());
    // A GPU may have no room for them all.
    std::size_t const at_once = is_gpu<Exec> ? slices_at_once(geometry) : images;
    for (std::size_t first = 0; first < images; first += at_once) {
      std::size_t const count = std::min(at_once, images - first);
      auto const staged =
          detail::copy_in(exec, input.subspan(first * from.size(), count * from.size()), from, input_buffer);
      auto const part = std::span(output).subspan(first * to.size(), count * to.size());
      auto const result = detail::stand_in(exec, part, to, output_buffer);
      detail::apply_to_part(exec, operation, from.name, first, staged, result);
      detail::copy_out(exec, result, part);
    }
    return output;
  });
}

}  // namespace

LargeVector<float> reconstruct(Backend backend, Geometry const& geometry, std::span<float const> sinograms,
                               Algorithm const& algorithm) {
  return run<Reconstructor>(backend, sinograms, sinogram_shape(geometry), slice_shape(geometry), geometry,
                            algorithm);
}

LargeVector<float> project(Backend backend, Geometry const& geometry, std::span<float const> slices) {
  return run<Projector>(backend, slices, slice_shape(geometry), sinogram_shape(geometry), geometry);
}

LargeVector<float> backproject(Backend backend, Geometry const& geometry, std::span<float const> sinograms) {
  return run<Backprojector>(backend, sinograms, sinogram_shape(geometry), slice_shape(geometry), geometry);
}

}  // namespace kodet::tomo
