#include <kodet/tomo/backproject.hpp>
#include <kodet/tomo/host.hpp>
#include <kodet/tomo/project.hpp>
#include <kodet/tomo/reconstruct.hpp>
#include <kodet/tomo/staging.hpp>

namespace kodet::tomo {
namespace {

struct ImageShape {
  std::size_t rows;
  std::size_t columns;
};

ImageShape sinogram_shape(Geometry const& geometry) {
  return {geometry.angles.size(), static_cast<std::size_t>(geometry.columns)};
}

ImageShape slice_shape(Geometry const& geometry) {
  Region const region = output_region(geometry);
  return {static_cast<std::size_t>(region.height), static_cast<std::size_t>(region.width)};
}

template <template <class> class Operator, class... Arguments>
std::vector<float> run(Backend backend, std::span<float const> input, ImageShape from, ImageShape to,
                       Arguments const&... arguments) {
  return with_backend(backend, [&]<class Exec>(Exec const& exec) {
    Operator<Exec> operation(exec, arguments...);
    Array<float, Exec> input_buffer;
    Array<float, Exec> output_buffer;
    std::size_t const from_size = from.rows * from.columns, to_size = to.rows * to.columns;
    std::size_t const images = input.size() / from_size;
    if (images * from_size != input.size()) {
      throw InputError(text(input.size()), " values are not a whole number of images of ", from.rows, " x ",
                       from.columns);
    }
    std::vector<float> output(images * to_size);
    // A GPU may have no room for them all.
    std::size_t const at_once = is_gpu<Exec> ? 32 : images;
    for (std::size_t first = 0; first < images; first += at_once) {
      std::size_t const count = std::min(at_once, images - first);
      auto const staged = detail::copy_in(exec, input.subspan(first * from_size, count * from_size),
                                          from.rows, from.columns, input_buffer);
      auto const part = std::span(output).subspan(first * to_size, count * to_size);
      auto const result = detail::stand_in<float>(exec, part, to.rows, to.columns, output_buffer);
      auto const apply = [&] { operation.apply(exec, staged, result); };
      first == 0 ? apply() : at_place(text("counted from image ", first), apply);
      detail::copy_out(exec, result, part);
    }
    return output;
  });
}

}  // namespace

std::vector<float> reconstruct(Backend backend, Geometry const& geometry, std::span<float const> sinograms,
                               Algorithm const& algorithm) {
  return run<Reconstructor>(backend, sinograms, sinogram_shape(geometry), slice_shape(geometry), geometry,
                            algorithm);
}

std::vector<float> project(Backend backend, Geometry const& geometry, std::span<float const> slices) {
  return run<Projector>(backend, slices, slice_shape(geometry), sinogram_shape(geometry), geometry);
}

std::vector<float> backproject(Backend backend, Geometry const& geometry, std::span<float const> sinograms) {
  return run<Backprojector>(backend, sinograms, sinogram_shape(geometry), slice_shape(geometry), geometry);
}

}  // namespace kodet::tomo
