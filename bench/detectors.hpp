#pragma once

#include <kodet/photon/scene_description.hpp>
#include <kodet/photon/source_description.hpp>

// Detectors of other kinds than the peers' scenes, made in code.
namespace kodet::bench {

struct Detector {
  SceneDescription scene;
  Flash flash;
};

/// A ball of scattering, re-emitting liquid in a sphere of tubes.
Detector scintillator(int tubes);

/// A clad fibre of 64 facets, with a flash in its core.
Detector fibre(int length);

/// A sphere of tubes as a CAD program would give it: one mesh, of 5,000 triangles a tube.
Detector single_mesh(int tubes);

/// A cylindrical tank, whose wall is pierced by tubes of three sizes.
Detector tank(int tubes);

/// A sphere of tubes with thin-film cathodes and dichroic cones.
Detector coated_tubes(int tubes);

/// A square array of mirrored crystals that touch each other and their sensors, as nested volumes.
Detector touching_crystals(int side);

/// The same with gaps between the crystals, which are ground and painted beyond a film of air.
Detector ground_crystals(int side);

}  // namespace kodet::bench
