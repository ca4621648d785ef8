#include <kodet/io/optics/mesh_file.hpp>
#include <kodet/io/optics/words.hpp>

namespace kodet {

Mesh parse_obj(std::string_view bytes) {
  Mesh mesh;
  std::vector<std::uint32_t> corners;
  for (Words words(bytes); words.next_line();) {
    std::string_view const kind = words.word();
    if (kind == "v") mesh.vertices.push_back(words.point());
    if (kind == "surf") words.refuse("free-form surfaces are not supported; export the model as polygons");
    if (kind != "f") continue;

    corners.clear();
    for (auto word = words.word(); !word.empty() && word[0] != '#'; word = words.word()) {
      // Vertices count from 1, or backward from the latest.
      auto const given = words.whole<std::int64_t>(word.substr(0, word.find('/')));
      auto const vertices = static_cast<std::int64_t>(mesh.vertices.size());
      if (given == 0 || given > vertices || given < -vertices) {
        words.refuse(text("a face uses vertex ", given, ", but there are ", vertices, " so far"));
      }
      corners.push_back(static_cast<std::uint32_t>(given > 0 ? given - 1 : vertices + given));
    }
    if (corners.size() < 3) words.refuse("a face has fewer than 3 corners");
    mesh.add_polygon(corners);
  }
  return mesh;
}

}  // namespace kodet
