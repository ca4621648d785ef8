#include <kodet/core/error.hpp>
#include <kodet/io/optics/mesh_file.hpp>

namespace kodet {

Mesh read_mesh(Path const& path) {
  std::string const extension = extension_of(extension_of(path) == ".gz" ? path.stem() : path);
  auto* const parse = extension == ".ply"   ? parse_ply
                      : extension == ".stl" ? parse_stl
                      : extension == ".obj" ? parse_obj
                                            : nullptr;
  if (parse == nullptr) throw InputError(path.string(), ": a mesh's name must end in .ply, .stl or .obj");
  std::string const bytes = parse == parse_obj ? read_text(path) : read_file(path);
  return at_place(path.string(), [&] {
    Mesh mesh = parse(bytes);
    mesh.validate();
    return mesh;
  });
}

}  // namespace kodet
