#pragma once

#include <kodet/io/toml.hpp>
#include <kodet/photon/source_description.hpp>

namespace kodet {

Source read_source(TomlValue const& table);

}  // namespace kodet
