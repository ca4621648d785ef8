#pragma once

#include <span>

#include <kodet/backends/backend.hpp>
#include <kodet/core/host_memory.hpp>
#include <kodet/tomo/geometry.hpp>
#include <kodet/tomo/options.hpp>

/// Tomography on host arrays, for code that does not include Kokkos. Sinograms are (slice, angle, column)
/// and slices (slice, y, x); the size of the input says how many there are. Its values must be finite.
namespace kodet::tomo {

LargeVector<float> reconstruct(Backend backend, Geometry const& geometry, std::span<float const> sinograms,
                               Algorithm const& algorithm = {});

LargeVector<float> project(Backend backend, Geometry const& geometry, std::span<float const> slices);

/// The transpose of project(): no filter and no weights.
LargeVector<float> backproject(Backend backend, Geometry const& geometry, std::span<float const> sinograms);

}  // namespace kodet::tomo
