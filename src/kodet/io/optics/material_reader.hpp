#pragma once

#include <kodet/io/optics/value_reader.hpp>
#include <kodet/photon/material.hpp>
#include <kodet/photon/surface.hpp>

namespace kodet {

Material read_material(ValueReader& reader, std::string const& name, TomlValue const& table);
Surface read_surface(ValueReader& reader, std::string const& name, TomlValue const& table);

}  // namespace kodet
