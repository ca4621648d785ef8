#pragma once

#include <span>
#include <vector>

#include <kodet/backends/backend.hpp>
#include <kodet/tomo/geometry.hpp>
#include <kodet/tomo/options.hpp>

/// Tomography on host arrays, for code that does not include Kokkos. Sinograms are (slice, angle, column)
/// and slices (slice, y, x); the size of the input says how many there are.
namespace kodet::tomo {

std::vector<float> reconstruct(Backend backend, Geometry const& geometry, std::span<float const> sinograms,
                               Algorithm const& algorithm = {});

std::vector<float> project(Backend backend, Geometry const& geometry, std::span<float const> slices);

/// The transpose of project(): no filter and no weights.
std::vector<float> backproject(Backend backend, Geometry const& geometry, std::span<float const> sinograms);

}  // namespace kodet::tomo
