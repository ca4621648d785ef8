#pragma once

#include <kodet/geometry/transform.hpp>
#include <kodet/io/file.hpp>

namespace kodet {

/// A table with one copy of a solid in each row: x, y, z and optionally r00 to r22.
std::vector<Transform> read_placement_file(Path const& path);

}  // namespace kodet
