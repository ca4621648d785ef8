#include <kodet/io/optics/mesh_file.hpp>

#include "../support/testing.hpp"

namespace kodet {
namespace {

Mesh read(std::string const& name, std::string const& contents) {
  return read_mesh(test::ScratchFolder().write(name, contents));
}

template <class T>
std::string bytes_of(std::initializer_list<T> values, bool reversed = false) {
  std::string bytes;
  for (T const value : values) {
    std::string word(reinterpret_cast<char const*>(&value), sizeof value);
    bytes.append(reversed ? std::string(word.rbegin(), word.rend()) : word);
  }
  return bytes;
}

/// The area of a mesh in the plane z = 5, counted as positive where it looks up.
double area(Mesh const& mesh) {
  double sum = 0;
  for (auto const& [a, b, c] : mesh.triangles) {
    EXPECT_EQ(mesh.vertices[a].z, 5);
    sum += cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]).z / 2;
  }
  return sum;
}

std::string ply_header(std::string const& format) {
  return text("ply\nformat ", format,
              " 1.0\ncomment a quad\nelement vertex 4\nproperty float x\nproperty float y\n",
              "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n");
}

std::string binary_ply(bool big_endian) {
  // The first data byte of the little-endian file is a line feed.
  return ply_header(big_endian ? "binary_big_endian" : "binary_little_endian") +
         bytes_of({bit_cast<float>(0x0A), 0.0F, 5.0F, 2.0F, 0.0F, 5.0F, 2.0F, 3.0F, 5.0F, 0.0F, 3.0F, 5.0F},
                  big_endian) +
         '\4' + bytes_of({0, 1, 2, 3}, big_endian);
}

std::string binary_stl() {
  return std::string("solid, though binary").append(60, ' ') + bytes_of({1}) +
         bytes_of({0.0F, 0.0F, 1.0F, 0.0F, 0.0F, 5.0F, 4.0F, 0.0F, 5.0F, 0.0F, 3.0F, 5.0F}) +
         std::string(2, '\0');
}

std::string const text_stl =
    "SOLID a\r\nfacet normal 0 0 1\r\n outer loop\r\n  vertex 0 0 5\r\n  vertex 4 0 5\r\n  vertex 0 3e0 "
    "5\r\n endloop\r\nendfacet\r\n";

TEST(MeshFiles, AreReadInEveryFormat) {
  EXPECT_EQ(area(read("a.ply", ply_header("ascii") + "0 0 5\n2 0 5\n2 3 5\n0 3 5\n4 0 1 2 3\n")), 6);
  EXPECT_EQ(area(read("a.ply", binary_ply(false))), 6);
  EXPECT_EQ(area(read("a.PLY", binary_ply(true))), 6);
  EXPECT_EQ(area(read("a.ply",
                      "ply\r\nformat ascii 1.0\r\nelement face 1\r\nproperty uchar red\r\nproperty list "
                      "uint8 uint32 vertex_index\r\n"
                      "element vertex 3\r\nproperty double z\r\nproperty double nx\r\nproperty double "
                      "x\r\nproperty double y\r\nend_header\r\n"
                      "255 3 0 1 2\r\n5 9 0 0\r\n5 9 4 0\r\n5 9 0 3\r\n")),
            6);
  EXPECT_EQ(area(read("a.stl", binary_stl())), 6);
  EXPECT_EQ(area(read("a.stl", text_stl + "endsolid a\r\n")), 6);
  EXPECT_EQ(area(read("a.obj", "# a\nv 0 0 5\nv 4 0 5 1\nvn 0 0 1\nv 0 3 5\ng part\nf 1/1/1 2//1 -1 # b\n")),
            6);
}

TEST(MeshFiles, MayHaveDecimalCommasContinuedLinesAndRepeatedCorners) {
  EXPECT_EQ(area(read("a.obj", "v 0 0 5\nv 1,5 0 5\nv 0 8,0 5\nf 1 2 \\\n 3\n")), 6);
  EXPECT_EQ(area(read("a.obj", "v 0 0 5\nv 4 0 5\nv 4 0 5\nv 0 3 5\nf 1 2 3 4 1\n")), 6);
  EXPECT_EQ(area(read("a.ply", binary_ply(false) + "\r\n")), 6);
}

TEST(MeshFiles, ConcaveFacesAreCutInsideTheirOutline) {
  Mesh const dart = read("a.obj", "v 0 0 5\nv 2 1 5\nv 4 0 5\nv 2 4 5\nf 1 2 3 4\n");
  for (auto const& triangle : dart.triangles) EXPECT_EQ(area({dart.vertices, {triangle}}), 3);
}

TEST(MeshFiles, ThatAreBrokenAreRefusedWithTheCause) {
  EXPECT_REFUSED(read("a.ply", ply_header("ascii") + "0 0 5\n2 0 5\n2 3 5\n0 3 5\n"), "a.ply: is cut off");
  EXPECT_REFUSED(read("a.ply", binary_ply(false).substr(0, 200)), "is cut off");
  EXPECT_REFUSED(read("a.ply", ply_header("ascii") + "0 0 5\n2 0 5\n2 3 5\n0 3 5\n3 0 1 7\n"),
                 "uses vertex 7");
  EXPECT_REFUSED(read("a.ply", ply_header("ascii") + "0 0 5\n2 nan 5\n2 3 5\n0 3 5\n3 0 1 2\n"),
                 "vertex 1 is not a finite");
  EXPECT_REFUSED(read("a.ply",
                      "ply\nformat ascii 1.0\nelement vertex 99999999999999\nproperty float x\nproperty "
                      "float y\nproperty float z\nend_header\n"),
                 "is cut off");
  EXPECT_REFUSED(read("a.stl", binary_stl().substr(0, 120)), "is cut off");
  EXPECT_REFUSED(read("a.ply", ply_header("ascii") + "0 0 5\n2 0 5\n2 3 5\n0 3 5\n3 0 1 2\n3 0 2 3\n"),
                 "holds more than its header counts");
  EXPECT_REFUSED(read("a.ply", binary_ply(false) + '\3' + bytes_of({0, 1, 2})),
                 "holds more than its header counts");
  EXPECT_REFUSED(read("a.obj", "v 0 0 0\nv 1 0 nan\nv 1 1 0\nv 0 1 0\nf 1 2 3 4"),
                 "line 2: the vertex is not a finite");
  EXPECT_REFUSED(read("a.obj", std::string("\xFF\xFEv\0 \0", 6)), "not UTF-8");
  EXPECT_REFUSED(read("a.stl", text_stl), "endsolid");
  EXPECT_REFUSED(read("a.obj", "v 0 0 0\nv 1 x 0\n"), "line 2: 'x' is not a number");
  EXPECT_REFUSED(read("a.obj", "v 0 0 0\n"), "no triangles");
  EXPECT_REFUSED(read("a.step", ""), ".ply, .stl or .obj");
}

}  // namespace
}  // namespace kodet
