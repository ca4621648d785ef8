#pragma once

#include <kodet/backends/launch.hpp>
#include <kodet/backends/sort.hpp>
#include <kodet/photon/scene.hpp>
#include <kodet/photon/transport_options.hpp>

namespace kodet {

/// Photon i's states, from its start to its fate, are points[offsets[i]] up to points[offsets[i + 1]].
template <class Exec>
struct Tracks {
  Array<std::uint64_t, Exec> offsets;
  Array<Photon, Exec> points;
};

/// Takes photons to their fates. Reusing one object reuses its memory; give each thread its own.
template <class Exec>
class Transport {
 public:
  /// Enqueues the transport of each live photon, in place. What becomes of photon i depends only on the
  /// photon, the scene and the options, in which it has the number first_photon + i.
  void propagate(Exec const& exec, Scene<Exec> const& scene, Array<Photon, Exec> const& photons,
                 TransportOptions const& options = {});

  /// Every step that propagate() would take. The photons stay as they are.
  Tracks<Exec> tracks(Exec const& exec, Scene<Exec> const& scene, Array<Photon const, Exec> const& photons,
                      TransportOptions const& options = {});

 private:
  void run(Exec const& exec, Scene<Exec> const& scene, Array<Photon, Exec> const& photons,
           TransportOptions const& options, Tracks<Exec> const& tracks);

  PairSorter<Exec, std::uint32_t> sorter_;
  StepLauncher<Exec> launcher_;
};

}  // namespace kodet
