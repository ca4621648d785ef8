#pragma once

#include <kodet/tomo/geometry.hpp>
#include <kodet/tomo/options.hpp>

#include "memory.hpp"

namespace kodet::python {

/// Tomography for arrays on either side of the bus, a few slices at a time. It keeps its plans and memory.
class TomoEngine {
 public:
  enum class Operation { reconstruct, project, backproject };

  static std::unique_ptr<TomoEngine> create(Backend backend, tomo::Geometry const& geometry,
                                            tomo::Algorithm const& algorithm);
  virtual ~TomoEngine() = default;

  /// Throws InputError if the input is not finite, or the two do not hold the same number of images.
  virtual void apply(Operation operation, Placed<float const> input, Placed<float> output) = 0;
};

/// Throws InputError, naming the first value that is not finite in an image on the host.
void require_finite(char const* name, std::span<float const> values, std::size_t rows, std::size_t columns);

}  // namespace kodet::python
