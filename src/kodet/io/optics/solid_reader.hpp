#pragma once

#include <kodet/io/optics/value_reader.hpp>
#include <kodet/photon/scene_description.hpp>

namespace kodet {

/// `scene` holds the materials and surfaces that the parts may name.
Solid read_solid(ValueReader& reader, std::string const& name, TomlValue const& table,
                 SceneDescription const& scene);

/// `scene` holds the solids.
std::vector<Placement> read_placements(ValueReader& reader, TomlValue const& list,
                                       SceneDescription const& scene);

}  // namespace kodet
