#include "tomo_engine.hpp"

#include <optional>

#include <kodet/core/stop.hpp>
#include <kodet/tomo/backproject.hpp>
#include <kodet/tomo/project.hpp>
#include <kodet/tomo/reconstruct.hpp>

#include "views.hpp"

namespace kodet::python {
namespace {

/// Looks at `stretch` values at a time, so that a CPU can do so with vectors.
struct FindNotFinite {
  float const* values;
  std::int64_t size, stretch;

  KODET_FUNCTION static bool flawed(float value) {
    return (bit_cast<std::uint32_t>(value) & 0x7F800000) == 0x7F800000;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& first) const {
    std::int64_t at = i * stretch;
    int flaws = 0;
    for (std::int64_t j = at, end = kodet::min(at + stretch, size); j < end; ++j)
      flaws += flawed(values[j]) ? 1 : 0;
    if (flaws == 0) return;
    while (!flawed(values[at])) ++at;
    first = kodet::min(first, at);
  }
};

struct ImageShape {
  char const* name;
  std::size_t rows, columns;

  std::size_t size() const { return rows * columns; }
};

template <class Exec>
class TomoOn final : public TomoEngine {
 public:
  TomoOn(Exec const& exec, tomo::Geometry const& geometry, tomo::Algorithm const& algorithm)
      : exec_(exec), geometry_(geometry), algorithm_(algorithm) {
    validate(geometry);
    validate(algorithm);
  }

  void apply(Operation operation, Placed<float const> input, Placed<float> output) override {
    tomo::Region const region = output_region(geometry_);
    ImageShape const sinogram{"sinograms", geometry_.angles.size(),
                              static_cast<std::size_t>(geometry_.columns)};
    ImageShape const slice{"slices", static_cast<std::size_t>(region.height),
                           static_cast<std::size_t>(region.width)};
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
      auto const check = [&] {
        require_finite(from.name, {backend_of<Exec>, given}, first, from.rows, from.columns);
      };
      // A Reconstructor checks for itself, but counts from the chunk's start.
      if (!std::is_same_v<Operator, tomo::Reconstructor<Exec>>) check();
      try {
        fill<Exec>(output.part(first * to.size(), count * to.size()), output_stage_, [&](auto const& made) {
          operation.apply(exec_, Stack<float const, Exec>(given.data(), count, from.rows, from.columns),
                          Stack<float, Exec>(made.data(), count, to.rows, to.columns));
        });
      } catch (InputError const&) {
        check();
        throw;
      }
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

void require_finite(char const* name, Placed<float const> values, std::size_t first, std::size_t rows,
                    std::size_t columns) {
  auto const size = static_cast<std::int64_t>(values.values.size());
  std::int64_t flaw = 0;
  with_backend(values.where, [&]<class Exec>(Exec const& exec) {
    std::int64_t const stretch = is_gpu<Exec> ? 4 : 4096;
    Kokkos::parallel_reduce("kodet::python::require_finite", Range<Exec>(exec, 0, divide_up(size, stretch)),
                            FindNotFinite{values.values.data(), size, stretch},
                            Kokkos::Min<std::int64_t>(flaw));
  });
  if (flaw >= size) return;
  throw InputError(name, '[', first + flaw / columns / rows, ", ", flaw / columns % rows, ", ",
                   flaw % columns, "] is not a finite 32-bit float");
}

}  // namespace kodet::python
