#pragma once

#include <memory>
#include <span>

#include <kodet/backends/backend.hpp>
#include <kodet/core/host_memory.hpp>
#include <kodet/tomo/geometry.hpp>
#include <kodet/tomo/options.hpp>

/// Tomography on host arrays, for code that does not include Kokkos. Sinograms are (slice, angle, column)
/// and slices (slice, y, x); the size of the input says how many there are. Its values must be finite.
namespace kodet::tomo {

/// `backproject` is the transpose of `project`: no filter and no weights.
enum class Operation { reconstruct, project, backproject };

/// Which arrays are in the back end's memory already, such as a GPU's. Work on such an output is only
/// enqueued.
struct Resident {
  bool input = false;
  bool output = false;
};

/// Takes a few slices at a time, and keeps its plans and memory between calls. On a GPU, making those takes
/// longer than the work on small slices. Kokkos must be initialised while it lives.
class HostReconstructor {
 public:
  static std::unique_ptr<HostReconstructor> create(Backend backend, Geometry const& geometry,
                                                   Algorithm const& algorithm = {});
  virtual ~HostReconstructor() = default;

  virtual LargeVector<float> apply(Operation operation, std::span<float const> input) = 0;

  /// The same into `output`, which must hold as many images and not overlap the input.
  virtual void apply(Operation operation, std::span<float const> input, std::span<float> output,
                     Resident resident = {}) = 0;
};

inline LargeVector<float> reconstruct(Backend backend, Geometry const& geometry,
                                      std::span<float const> sinograms, Algorithm const& algorithm = {}) {
  return HostReconstructor::create(backend, geometry, algorithm)->apply(Operation::reconstruct, sinograms);
}

inline LargeVector<float> project(Backend backend, Geometry const& geometry, std::span<float const> slices) {
  return HostReconstructor::create(backend, geometry)->apply(Operation::project, slices);
}

inline LargeVector<float> backproject(Backend backend, Geometry const& geometry,
                                      std::span<float const> sinograms) {
  return HostReconstructor::create(backend, geometry)->apply(Operation::backproject, sinograms);
}

}  // namespace kodet::tomo
