#pragma once

#include <kodet/io/file.hpp>
#include <kodet/seeding/cuts.hpp>

namespace kodet {
class TomlValue;
}

namespace kodet::seeding {

/// Reads and validates a TOML file of cuts. Options that it leaves out keep their defaults.
Cuts read_cuts(Path const& path);

/// The same from a tree of values.
Cuts read_cuts(TomlValue const& table);

}  // namespace kodet::seeding
