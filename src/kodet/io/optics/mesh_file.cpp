#include <kodet/core/error.hpp>
#include <kodet/io/optics/mesh_file.hpp>
#include <kodet/io/text.hpp>

namespace kodet {

Mesh read_mesh(Path const& path) {
  std::string const bytes = read_file(path);
  std::string extension = lowercase(path.extension().string());
  if (extension == ".gz") extension = lowercase(path.stem().extension().string());
  auto* const parse = extension == ".ply"   ? parse_ply
                      : extension == ".stl" ? parse_stl
                      : extension == ".obj" ? parse_obj
                                            : nullptr;
  return at_place(path.string(), [&] {
    if (parse == nullptr) throw InputError("a mesh's name must end in .ply, .stl or .obj");
    Mesh mesh = parse(bytes);
    mesh.validate();
    return mesh;
  });
}

}  // namespace kodet
