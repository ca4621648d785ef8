#include <kodet/io/optics/placement_file.hpp>
#include <kodet/io/optics/spectrum_file.hpp>
#include <kodet/io/tomo/number_list.hpp>

#include "../support/testing.hpp"

namespace kodet {
namespace {

using testing::DoubleEq;
using testing::Pointwise;

std::vector<double> spectrum(char const* key, std::string const& contents) {
  Spectrum const read = read_spectrum_table(Table(test::ScratchFolder().write("t.csv", contents)), key);
  std::vector<double> values;
  for (Spectrum::Point const point : read.points()) values.insert(values.end(), {point.x, point.value});
  return values;
}

TEST(SpectrumFiles, GiveLengthsInMillimetresOverNanometres) {
  for (char const* contents : {
           "300,2000\n500,4000",
           "500 4000\n300 2000",
           "Wavelength (nm),Absorption length (mm)\n300,2000\n500,4000",
           "wavelength [um],absorption length [m]\n0.3,2\n0.5,4",
           "Wellenl\u00E4nge (\u00B5m);L (cm)\n0,3;200\n0,5;400",
           "Wellenl\xE4nge (nm);L\xE4nge (m)\n300;2\n500;4",
           "L/m,lambda/nm\n2,300\n4,500",
           "length_cm\twavelength_um\n200\t0.3\n400\t0.5",
           "Wavelength in nm,Length in m\n300,2\n500,4",
           "wavelength,length\nnm,m\n300,2\n500,4",
           "wavelength length\n[um] [cm]\n0.3 200\n0.5 400",
           "# wavelength length\n# nm m\n300 2\n500 4",
           "# wavelength (nm)  absorption length (m)\n300 2\n500 4",
           "# wavelength [um] length\n0.3 2000\n0.5 4000",
           "# wavelength (nm), length (m)\n300\t2\n500\t4",
           "Acrylic, thickness 5 m\n300,2000\n500,4000",
           "TITLE,water\nNPOINTS,2\nOperator,N/A\n\nwavelength,length\n300,2000\n500,4000",
           ",wavelength,length\n0,300,2000\n1,500,4000",
           "wavelength,length,error,note\n300,2000,7,first\n500,4000,9,",
           "Energy (eV),Wavelength (nm),L (m)\n4.13,300,2\n2.48,500,4",
           "wavelength,scattering length,Absorption Length\n300,1,2000\n500,1,4000",
       }) {
    EXPECT_THAT(spectrum("absorption_length", contents), Pointwise(DoubleEq(), {300, 2000, 500, 4000}))
        << contents;
  }
}

TEST(SpectrumFiles, GiveSharesAsFractions) {
  for (char const* contents : {
           "wavelength,QE (%)\n300,25\n500,0.5",
           "%T,nm\n25,300\n0.5,500",
           "wavelength,QE\nnm,%\n300,25\n500,0.5",
           "wavelength,QE\nnm,1\n300,0.25\n500,0.005",
           "wavelength;QE (%)\n300;25 %\n500;0,5%",
           "300,25%\n500,0.5%",
           "wavelength,QE (measured)\n300,0.25\n500,0.005",
           "Water, glycerol 20%\n300,0.25\n500,0.005",
       }) {
    EXPECT_THAT(spectrum("detect", contents), Pointwise(DoubleEq(), {300., 0.25, 500., 0.005})) << contents;
  }
}

TEST(SpectrumFiles, TakeTheirMeaningFromTheKey) {
  EXPECT_THAT(spectrum("time_response", "counts,delay (ps)\n1,-500\n2,500"),
              Pointwise(DoubleEq(), {-0.5, 1., 0.5, 2.}));
  EXPECT_THAT(spectrum("charge_response", "q (pC),n\n0,1\n2,3"), Pointwise(DoubleEq(), {0, 1, 2, 3}));
  EXPECT_THAT(spectrum("emission_spectrum", "nm,I (1/s)\n400,1\n450,3"),
              Pointwise(DoubleEq(), {400, 1, 450, 3}));
  EXPECT_THAT(spectrum("eta", "wl,k,n\n400,1,2\n450,1,3"), Pointwise(DoubleEq(), {400, 2, 450, 3}));
}

TEST(SpectrumFiles, ThatCouldBeMisreadAreRefused) {
  EXPECT_REFUSED(spectrum("refractive_index", "wl,n\n0.3,1.4\n0.7,1.3"), "its wavelengths end at 0.7");
  EXPECT_REFUSED(spectrum("refractive_index", "1.4,300\n1.3,700"), "name their column and unit");
  EXPECT_REFUSED(spectrum("refractive_index", "n,E (eV)\n1.4,2\n1.3,3"), "needs the wavelength");
  EXPECT_REFUSED(spectrum("refractive_index", "wavelength (\xB5m),n\n0.3,1.4"),
                 "is in '\\xB5m', which is none of");
  EXPECT_REFUSED(spectrum("refractive_index", "wavelength,length (m)\n300,1.4"), "should have no unit");
  EXPECT_REFUSED(spectrum("absorption_length", "wavelength,absorption (1/cm)\n300,2"), "is in '1/cm'");
  EXPECT_REFUSED(spectrum("absorption_length", "wavelength,alpha 1/m\n300,2"), "is in '1/m'");
  EXPECT_REFUSED(spectrum("detect", "wavelength,a,b\n300,1,0"), "detect = {file = \"t.csv\", column = 2}");
  EXPECT_REFUSED(spectrum("detect", "300\n400"), "fewer than the 2 columns");
  EXPECT_REFUSED(spectrum("detect", "wl,n\n300,1\n\nwl,k\n300,0"), "t.csv:4: 'wl' is not a number");
  EXPECT_REFUSED(spectrum("detect", "3OO,1\n400,0"), "t.csv:1: '3OO' is not a number");
  EXPECT_REFUSED(spectrum("detect", "300,1\n400,NaN"), "t.csv:2: nan is not a number");
  EXPECT_REFUSED(spectrum("detect", ""), "has no rows");
}

Vec3d position(std::string const& contents) {
  return read_placement_file(test::ScratchFolder().write("t.csv", contents)).at(0).position;
}

TEST(PlacementFiles, GiveMillimetres) {
  for (char const* contents : {"X (cm),Y (m),Z (mm)\n1,2,3", "x,y,z\ncm,m,mm\n1,2,3",
                               "Tube #,z_mm,y_m,x_cm\n7,3,2,1", "id x y z\n- [cm] [m] [mm]\n7 1 2 3",
                               "x_cm,x,y,z\n1,10,2000,3", "name,kind,ring,cable,x,y,z\na,b,c,d,10,2000,3"}) {
    EXPECT_EQ(position(contents), (Vec3d{10, 2000, 3})) << contents;
  }
}

TEST(PlacementFiles, ThatCouldBeMisreadAreRefused) {
  EXPECT_REFUSED(position("x (in),y,z\n1,2,3"), "the column 'x' is in 'in'");
  EXPECT_REFUSED(position("id x y z\ncm cm cm\n7 1 2 3"), "t.csv:2: has 3 values");
  EXPECT_REFUSED(position("x,y,z,nx,ny,nz\n1,2,3,1,0,0"), "give rotations as r00 to r22");
  EXPECT_REFUSED(position("0 0 0 1 0 0 0 1 0 0 0 1\n0 0 0 2 0 0 0 1 0 0 0 1"),
                 "t.csv:2: the rotation scales");
}

std::vector<double> angles(std::string const& contents) {
  return tomo::read_list(test::ScratchFolder().write("t.txt", contents), {"angle"}, Quantity::any).values;
}

TEST(NumberLists, AreOneColumnOrOneRow) {
  for (char const* contents : {"0\n0.5\n1\n", "0 0.5 1", "0\n0,5\n1", "Winkel\n0,0\n0,5\n1,0", "0;0,5;1",
                               "frame,Angle (deg)\n0,0\n1,0.5\n2,1", "angle\ndeg\n0\n0.5\n1"}) {
    EXPECT_THAT(angles(contents), testing::ElementsAre(0, 0.5, 1)) << contents;
  }
  EXPECT_REFUSED(angles("0,0\n1,5\n2,0"), "if the commas are decimal marks");
  EXPECT_REFUSED(angles("999\n1,000\n1,001"), "decimals or thousands");
}

}  // namespace
}  // namespace kodet
