#include <optional>

#include <kodet/core/stop.hpp>
#include <kodet/tomo/backproject.hpp>
#include <kodet/tomo/checks.hpp>
#include <kodet/tomo/host.hpp>
#include <kodet/tomo/project.hpp>
#include <kodet/tomo/reconstruct.hpp>
#include <kodet/tomo/staging.hpp>

namespace kodet::tomo {
namespace {

template <class Exec>
class HostReconstructorOn final : public HostReconstructor {
 public:
  HostReconstructorOn(Exec const& exec, Geometry const& geometry, Algorithm const& algorithm)
      : exec_(exec), geometry_(geometry), algorithm_(algorithm) {
    validate(geometry);
    validate(algorithm);
    // Large slices keep a CPU busy for seconds, during which it cannot be stopped.
    at_once_ = is_gpu<Exec> || geometry.columns < 1024 ? slices_at_once(geometry) : 8;
  }

  LargeVector<float> apply(Operation operation, std::span<float const> input) override {
    auto const [from, to] = shapes(operation);
    LargeVector<float> output(from.count_in(input.size()) * to.size());
    apply(operation, input, output, {});
    return output;
  }

  void apply(Operation operation, std::span<float const> input, std::span<float> output,
             Resident resident) override {
    auto const [from, to] = shapes(operation);
    std::size_t const total = from.count_in(input.size());
    if (to.count_in(output.size()) != total)
      throw InputError("there are ", total, ' ', from.name, ", but room for ", to.count_in(output.size()),
                       ' ', to.name);
    for (std::size_t first = 0; first < total; first += at_once_) {
      StopCheck::poll();
      std::size_t const count = min(at_once_, total - first);
      auto const part = output.subspan(first * to.size(), count * to.size());
      auto const given = detail::copy_in(exec_, input.subspan(first * from.size(), count * from.size()), from,
                                         input_, resident.input);
      auto const made = detail::stand_in(exec_, part, to, output_, resident.output);
      apply_to_part(operation, first, given, made);
      if (!resident.output) detail::copy_out(exec_, made, part);
    }
  }

 private:
  /// Of the input and the output.
  std::pair<detail::ImageShape, detail::ImageShape> shapes(Operation operation) const {
    detail::ImageShape const sinogram = {"sinograms", geometry_.angles.size(),
                                         static_cast<std::size_t>(geometry_.columns)};
    detail::ImageShape const slice = detail::slice_shape(geometry_);
    return operation == Operation::project ? std::pair(slice, sinogram) : std::pair(sinogram, slice);
  }

  void apply_to_part(Operation operation, std::size_t first, Stack<float const, Exec> const& input,
                     Stack<float, Exec> const& output) {
    auto const planned = [&](auto& step, auto const&... options) -> auto& {
      return step ? *step : step.emplace(exec_, geometry_, options...);
    };
    if (operation == Operation::reconstruct)
      return planned(reconstructor_, algorithm_).apply(exec_, input, output, first);
    detail::require_finite(exec_, input, shapes(operation).first.name, first);
    if (operation == Operation::project) return planned(projector_).apply(exec_, input, output);
    planned(backprojector_).apply(exec_, input, output);
  }

  Exec exec_;
  Geometry geometry_;
  Algorithm algorithm_;
  std::size_t at_once_;
  std::optional<Reconstructor<Exec>> reconstructor_;
  std::optional<Projector<Exec>> projector_;
  std::optional<Backprojector<Exec>> backprojector_;
  Array<float, Exec> input_;
  Array<float, Exec> output_;
};

}  // namespace

std::unique_ptr<HostReconstructor> HostReconstructor::create(Backend backend, Geometry const& geometry,
                                                             Algorithm const& algorithm) {
  return with_backend(backend, [&]<class Exec>(Exec const& exec) -> std::unique_ptr<HostReconstructor> {
    return std::make_unique<HostReconstructorOn<Exec>>(exec, geometry, algorithm);
  });
}

}  // namespace kodet::tomo
