#pragma once

#include <string_view>

#include <kodet/geometry/mesh.hpp>
#include <kodet/io/file.hpp>

namespace kodet {

/// Reads a PLY, STL or OBJ file, told apart by its extension; it may be gzipped (".stl.gz").
Mesh read_mesh(Path const& path);

// The parsers are our own because Assimp 5.2 aborts on a sound binary PLY whose first data byte is a line
// feed, and takes a cut-off text PLY for a whole one.
Mesh parse_ply(std::string_view bytes);
Mesh parse_stl(std::string_view bytes);
Mesh parse_obj(std::string_view bytes);

}  // namespace kodet
