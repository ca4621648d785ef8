#pragma once

#include <memory>

#include <kodet/backends/stack.hpp>
#include <kodet/tomo/geometry.hpp>
#include <kodet/tomo/options.hpp>

namespace kodet::tomo {

/// Turns sinograms of attenuation into slices of attenuation per pixel. Reusing one reuses its plans and
/// memory.
template <class Exec>
class Reconstructor {
 public:
  Reconstructor(Exec const& exec, Geometry const& geometry, Algorithm const& algorithm = {});
  ~Reconstructor();
  Reconstructor(Reconstructor const&) = delete;
  Reconstructor& operator=(Reconstructor const&) = delete;

  /// (slice, angle, column) to (slice, y, x). It waits to see that the sinograms are finite, and enqueues the
  /// rest, in batches that fit the device's free memory. Messages count the slices from `first_slice`.
  void apply(Exec const& exec, Stack<float const, Exec> const& sinograms, Stack<float, Exec> const& slices,
             std::size_t first_slice = 0);

  /// The most memory that a call on `slices` slices takes, beside its arguments.
  static std::size_t workspace_bytes(Exec const& exec, Geometry const& geometry, Algorithm const& algorithm,
                                     int slices);

 private:
  struct Steps;
  std::unique_ptr<Steps> steps_;
};

}  // namespace kodet::tomo
