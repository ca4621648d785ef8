#include <kodet/io/optics/mesh_file.hpp>
#include <kodet/io/optics/words.hpp>

namespace kodet {
namespace {

constexpr std::size_t header_bytes = 84;
constexpr std::size_t facet_bytes = 50;

void close_facet(Mesh& mesh) {
  auto const end = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.triangles.push_back({end - 3, end - 2, end - 1});
}

Mesh parse_binary(std::string_view bytes) {
  std::uint32_t facets = 0;
  if (bytes.size() >= header_bytes) memcpy(&facets, &bytes[header_bytes - 4], 4);
  std::size_t const size = header_bytes + facet_bytes * facets;
  if (bytes.size() < size)
    throw InputError("is cut off: ", facets, " triangles need ", size, " bytes, but it has ", bytes.size());
  if (bytes.size() >= size + facet_bytes)
    throw InputError("holds more than the ", facets, " triangles that its header counts");

  Mesh mesh;
  for (std::size_t offset = header_bytes; offset < size; offset += facet_bytes) {
    std::array<Vec3f, 4> normal_and_corners;
    memcpy(static_cast<void*>(normal_and_corners.data()), &bytes[offset], sizeof normal_and_corners);
    mesh.vertices.insert(mesh.vertices.end(), normal_and_corners.begin() + 1, normal_and_corners.end());
    close_facet(mesh);
  }
  return mesh;
}

Mesh parse_text(std::string_view bytes) {
  Mesh mesh;
  bool ended = false;
  for (Words words(bytes); words.next_line();) {
    std::string const kind = lowercase(words.word());
    if (kind == "solid" || kind == "facet" || kind == "endsolid") ended = kind == "endsolid";
    if (kind == "vertex") mesh.vertices.push_back(words.point());
    if (kind == "endloop") {
      if (mesh.vertices.size() != 3 * mesh.triangles.size() + 3) words.refuse("a facet must have 3 vertices");
      close_facet(mesh);
    }
  }
  if (!ended) throw InputError("is cut off, or no STL file: it does not end with 'endsolid'");
  return mesh;
}

}  // namespace

Mesh parse_stl(std::string_view bytes) {
  // A binary file may begin with "solid" too, but text holds no zero byte.
  return bytes.contains('\0') ? parse_binary(bytes) : parse_text(bytes);
}

}  // namespace kodet
