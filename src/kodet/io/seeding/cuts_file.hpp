#pragma once

#include <kodet/io/file.hpp>
#include <kodet/seeding/cuts.hpp>

namespace kodet::seeding {

/// Reads and validates a TOML file of cuts. Options that it leaves out keep their defaults.
Cuts read_cuts(Path const& path);

}  // namespace kodet::seeding
