#pragma once

#include <kodet/io/toml.hpp>
#include <kodet/photon/scene_description.hpp>

namespace kodet {

/// "#rrggbb" or "#rrggbbaa". Throws InputError for any other text.
Color parse_color(std::string_view given);

/// Such a string, or a list of red, green, blue and optionally opacity, each from 0 to 1.
Color read_color(TomlValue const& value);

}  // namespace kodet
