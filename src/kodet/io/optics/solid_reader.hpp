#pragma once

#include <kodet/io/optics/value_reader.hpp>
#include <kodet/photon/scene_description.hpp>

namespace kodet {

/// `scene` has its materials and surfaces already.
std::vector<Volume> read_volumes(TomlValue const& tables, SceneDescription const& scene);

/// `scene` has its volumes too.
std::vector<Solid> read_solids(ValueReader& reader, TomlValue const& tables, SceneDescription const& scene);

/// `scene` holds the solids.
std::vector<Placement> read_placements(ValueReader& reader, TomlValue const& list,
                                       SceneDescription const& scene);

}  // namespace kodet
