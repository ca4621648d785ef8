#pragma once

#include <kodet/photon/scene.hpp>
#include <kodet/photon/source_description.hpp>

namespace kodet {

/// Which photons of a run a batch holds. Photon n of the run belongs to event n / photons_per_event.
struct BatchPlace {
  std::uint64_t seed = 0;
  std::uint64_t first_photon = 0;
  std::uint64_t photons_per_event = ~std::uint64_t{0};
};

/// Enqueues the filling of `photons` from a flash. `medium` is that of Scene::medium_at, if it is known.
template <class Exec>
void generate(Exec const& exec, Flash const& flash, BatchPlace const& place,
              Array<Photon, Exec> const& photons, std::uint32_t medium = unknown_medium);

/// Enqueues the moving of each photon to positions[its event - first_event], which must exist.
template <class Exec>
void place_events(Exec const& exec, Array<Vec3d const, Exec> const& positions, std::uint32_t first_event,
                  Array<Photon, Exec> const& photons);

}  // namespace kodet
