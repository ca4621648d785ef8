#include <kodet/io/optics/scene_file.hpp>

#include "../support/testing.hpp"

namespace kodet {
namespace {

std::string const minimal = R"(world = "air"
[materials.air]
refractive_index = 1
[[solids.box.parts]]
shape = "box"
size = [1, 2, 3]
inside = "air"
outside = "air"
[[place]]
solid = "box"
)";

SceneFile read(std::string const& more, std::string const& table = "") {
  test::ScratchFolder const folder;
  folder.write("a table.csv", table);
  return read_scene_file(folder.write("s.toml", minimal + more));
}

TEST(SceneFiles, MakeEveryShape) {
  std::string parts;
  for (char const* shape :
       {"'cylinder'\nradius = 1\nheight = 5\nsegments = 4", "'sphere'\nradius = 3\nsegments = 4",
        "'extruded'\noutline = [[0, 0], [2, 0], [0, 2]]\nheight = 4",
        "'Revolved'\nprofile = [[0, 0], [1, 0], [0, 3]]\nsegments = 4"}) {
    parts += text("[[solids.more.parts]]\ninside = 'air'\noutside = 'air'\nshape = ", shape, '\n');
  }
  SceneFile const file = read(parts);
  std::vector<float> volumes;
  for (Solid const& solid : file.scene.solids) {
    for (Part const& part : solid.parts) volumes.push_back(static_cast<float>(part.mesh.volume()));
  }
  EXPECT_THAT(volumes, testing::Pointwise(testing::FloatEq(), {6, 10, 36, 8, 2}));
}

TEST(SceneFiles, PlaceCopiesFromMatricesAndTables) {
  Vec3d const expected{1, 3, 3};
  EXPECT_EQ(read("position = [1, 2, 3]\nrotation = [[0, -1, 0], [1, 0, 0], [0, 0, 1]]")
                .scene.placements[0]
                .transforms[0]({1, 0, 0}),
            expected);
  for (char const* table : {"x,y,z,r00,r01,r02,r10,r11,r12,r20,r21,r22\n1,2,3,0,-1,0,1,0,0,0,0,1",
                            "1 2 3 0 -1 0 1 0 0 0 0 1", "Tubes\nID;Z;Y;X\n7;3;3;0,0"}) {
    EXPECT_EQ(read("transforms = 'a table.csv'", table).scene.placements[0].transforms.at(0)({1, 0, 0}),
              expected)
        << table;
  }
}

TEST(SceneFiles, ReadSpectraFromFilesInEitherColumnOrder) {
  for (char const* table : {"300,1.4\n500,1.2", "n;Wavelength (nm)\n1,2;500\n1,4;300"}) {
    EXPECT_DOUBLE_EQ(read("[materials.water]\nrefractive_index = 'a table.csv'", table)
                         .scene.materials[1]
                         .refractive_index(350),
                     1.35);
  }
}

TEST(SceneFiles, ChooseAColumnByItsWholeHeadingItsNameOrItsNumber) {
  for (auto const& [column, expected] :
       {std::pair{"'r'", 0.1}, {"'R_s'", 0.2}, {"'T (45 deg)'", 0.4}, {"'Mean loss'", 0.5}, {"4", 0.3}}) {
    SceneFile const file = read(text("[surfaces.s]\nabsorb = {file = 'a table.csv', column = ", column, "}"),
                                "nm,R,R_s,T (0 deg),T (45 deg),Mean loss (%)\n400,0.1,0.2,0.3,0.4,50");
    EXPECT_EQ(std::get<SimpleSurface>(file.scene.surfaces[0].model).absorb(400), expected) << column;
  }
}

TEST(SceneFiles, ReadVolumesAndGeant4sModels) {
  SceneDescription const scene = read(R"(report_to = 'a table.csv'
[materials.steel]
opaque = true
mie = {scattering_length = 5, forward = 0.9}
[surfaces.paint]
model = 'glisur'
finish = 'ground_back_painted'
gap_index = 1.1
[volumes]
tank = {mother = 'hall', borders = {hall = 'paint'}}
hall = {}
)",
                                      "channel\n-1")
                                     .scene;
  EXPECT_TRUE(scene.materials[1].opaque);
  EXPECT_EQ(scene.materials[1].mie.value_or(MieScattering{}).forward, 0.9);
  EXPECT_EQ(std::get<Geant4Surface>(scene.surfaces[0].model).finish, Finish::ground_back_painted);
  EXPECT_EQ(scene.volumes[0].borders.at("hall"), "paint");
  EXPECT_THAT(scene.placements[0].report_to, testing::ElementsAre(-1));
  EXPECT_REFUSED(read("[volumes.a]\nmother = 'b'"), "s.toml:12: volumes.a.mother: no volume is named 'b'");
}

TEST(SceneFiles, NameThePlaceAndCauseOfEachMistake) {
  EXPECT_REFUSED(read("chanels = true"), "s.toml:11: place.chanels: unknown key; did you mean 'channels'?");
  EXPECT_REFUSED(read("transforms = 'none.csv'"), "none.csv: No such file");
  EXPECT_REFUSED(read("rotation = [2, 0, 0, 0, 1, 0, 0, 0, 1]"), "scales or shears");
  EXPECT_REFUSED(read("[[place]]\nsolid = 'bax'"),
                 "s.toml:12: place.solid: no solid is named 'bax'; there are box");
  EXPECT_REFUSED(read("[surfaces.s]\ndetect = [[300, 0.2], [400, 0.7], [500, 0.2]]\nabsorb = 0.4"),
                 "surfaces.s: detect + absorb is 1.1 at 400 nm");
  EXPECT_REFUSED(read("[surfaces.s]\nmodel = 'wls'\nreemit = 0.5"), "there is no emission_spectrum");
  EXPECT_REFUSED(
      read("[surfaces.s]\nmodel = 'dichroic'\nangles = [0, 45]\nreflect = [0, 0]\ntransmit = [1, 1]"),
      "(in rad) is 45");
  EXPECT_REFUSED(read("[[materials.air.components]]\nabsorption_length = 1\nreemit_probability = 0.5"),
                 "there is no emission_spectrum");
  EXPECT_REFUSED(read("[materials.b]\nrefractive_index = 1\nabsorption_length = 0"),
                 "absorption_length is 0");
  EXPECT_REFUSED(read("[materials.b]\nrefractive_index = 'a table.csv'", "energy,n\n2,1.3\n3,1.4"),
                 "needs the wavelength");
  EXPECT_REFUSED(read("[source]\nkind = 'beam'\nwavelength = 400"), "'direction' is missing");
  EXPECT_REFUSED(read("[daq]\ntime_sigma = 'a'"), "daq.time_sigma: expected a number");
  EXPECT_REFUSED(read("[daq"), "s.toml:11:");
}

}  // namespace
}  // namespace kodet
