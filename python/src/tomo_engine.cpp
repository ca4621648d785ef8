#include "tomo_engine.hpp"

#include <optional>

#include <kodet/core/stop.hpp>
#include <kodet/tomo/backproject.hpp>
#include <kodet/tomo/project.hpp>
#include <kodet/tomo/reconstruct.hpp>
#include <kodet/tomo/staging.hpp>

#include "views.hpp"

namespace kodet::python {
namespace {

using tomo::detail::ImageShape;

template <class Exec>
class TomoOn final : public TomoEngine {
 public:
  TomoOn(Exec const& exec, tomo::Geometry const& geometry, tomo::Algorithm const& algorithm)
      : exec_(exec), geometry_(geometry), algorithm_(algorithm) {
    validate(geometry);
    validate(algorithm);
  }

  void apply(Operation operation, Placed<float const> input, Placed<float> output) override {
    ImageShape const sinogram = tomo::detail::sinogram_shape(geometry_);
    ImageShape const slice = tomo::detail::slice_shape(geometry_);
    if (operation == Operation::reconstruct) {
      if (!reconstructor_) reconstructor_.emplace(exec_, geometry_, algorithm_);
      in_chunks(*reconstructor_, input, sinogram, output, slice);
    } else if (operation == Operation::project) {
      if (!projector_) projector_.emplace(exec_, geometry_);
      in_chunks(*projector_, input, slice, output, sinogram);
    } else {
      if (!backprojector_) backprojector_.emplace(exec_, geometry_);
      in_chunks(*backprojector_, input, sinogram, output, slice);
    }
  }

 private:
  template <class Operator>
  void in_chunks(Operator& operation, Placed<float const> input, ImageShape from, Placed<float> output,
                 ImageShape to) {
    std::size_t const total = input.values.size() / from.size();
    if (input.values.size() != total * from.size() || output.values.size() != total * to.size())
      throw InputError("the sizes of the ", from.name, " and the ", to.name, " do not fit the geometry");
    // Large slices keep a CPU busy for seconds, during which it cannot be stopped.
    std::size_t const at_once =
        is_gpu<Exec> || geometry_.columns < 1024 ? tomo::slices_at_once(geometry_) : 8;
    for (std::size_t first = 0; first < total; first += at_once) {
      StopCheck::poll();
      std::size_t const count = std::min(at_once, total - first);
      auto const given = bring(input.part(first * from.size(), count * from.size()), input_stage_);
      fill<Exec>(output.part(first * to.size(), count * to.size()), output_stage_, [&](auto const& made) {
        tomo::detail::apply_to_part(exec_, operation, from.name, first,
                                    Stack<float const, Exec>(given.data(), count, from.rows, from.columns),
                                    Stack<float, Exec>(made.data(), count, to.rows, to.columns));
      });
    }
  }

  Exec exec_;
  tomo::Geometry geometry_;
  tomo::Algorithm algorithm_;
  std::optional<tomo::Reconstructor<Exec>> reconstructor_;
  std::optional<tomo::Projector<Exec>> projector_;
  std::optional<tomo::Backprojector<Exec>> backprojector_;
  Buffer input_stage_{backend_of<Exec>}, output_stage_{backend_of<Exec>};
};

}  // namespace

std::unique_ptr<TomoEngine> TomoEngine::create(Backend backend, tomo::Geometry const& geometry,
                                               tomo::Algorithm const& algorithm) {
  return with_backend(backend, [&]<class Exec>(Exec const& exec) -> std::unique_ptr<TomoEngine> {
    return std::make_unique<TomoOn<Exec>>(exec, geometry, algorithm);
  });
}

void require_finite(char const* name, std::span<float const> values, std::size_t rows, std::size_t columns) {
  tomo::detail::require_finite(Kokkos::OpenMP(),
                               Stack<float const, Kokkos::OpenMP>(values.data(), 1, rows, columns), name);
}

}  // namespace kodet::python
