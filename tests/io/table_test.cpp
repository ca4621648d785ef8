#include <kodet/io/table.hpp>

#include "../support/testing.hpp"

namespace kodet {
namespace {

std::vector<double> read_xy(std::string const& contents) {
  test::ScratchFolder const folder;
  Table const table(folder.write("t.csv", contents));
  std::vector<double> values;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (char const* name : {"x", "y"}) values.push_back(table.finite_number(row, table.column(name)));
  }
  return values;
}

TEST(Table, ReadsFilesAsPeopleSaveThem) {
  for (char const* contents : {
           "x,y\n1.5,2\n3,-4.5e1\n",
           "x;y\n1,5;2\n3;-4,5e1",
           "x\ty\n1,5\t2\n3\t-45\n",
           "x y\n1,5 2\n3 -45,0\n",
           "  x   y\n 1.5  +2\n 3  -45\n",
           "x, y\n1.5, 2\n3, -45\n",
           "\xEF\xBB\xBFX,Y\r\n1.5,2\r\n\r\n,\r\n3,-45\r\n",
           "x,y\r1.5,2\r3,-45\r",
           "Measured in 2024,,\n\ny,x,\n2,1.5,\n-45,3,\n",
           "# about\n# x y\n1.5 2 # first\n# between\n3 -45\n",
           "\"x\",\"y\"\n\"1,5\",\"2\"\n\"3\",\"-45\"\n",
           ",x,y\n0,1.5,2\n1,3,-45\n",
           ",x,,y\n,1.5,,2\n,3,,-45\n",
           "x,y,note\n1.5,2,loose cable\n3,-45,\n",
           "x;y\n1.500;2\n3;-45.0\n",
           "x;y\n1,500;2\n3;-45\n",
           "name,x,y\nleft tube,1.5,2\nright tube,3,-45\n",
           "sep=;\nx;y\n1,5;2\n3;-45\n",
           "x,y\n-,-\n1.5,2\n3,-45\n",
           "Points,2\nx,y\n1.5,2\n3,-45\n",
           "Tube #,x,y\n0,1.5,2\n1,3,-45\n",
       }) {
    EXPECT_THAT(read_xy(contents), testing::ElementsAre(1.5, 2, 3, -45)) << contents;
  }
}

TEST(Table, ReadsManyRowsInOrderAndNamesTheFirstBadOne) {
  std::string contents = "x,y,note\n";
  std::vector<double> expected;
  for (std::size_t row = 0; row < 3 * Table::block_rows; ++row) {
    contents += text(row, ",0.5", row == 5000 ? ",seen\n# a comment\n" : "\n");
    expected.insert(expected.end(), {static_cast<double>(row), 0.5});
  }
  EXPECT_EQ(read_xy(contents), expected);
  for (char const* row : {"\n8191,", "\n8192,"}) contents.insert(contents.find(row) + 1, "1,2,3,");
  EXPECT_REFUSED(read_xy(contents), "t.csv:8194: has 5 values");
}

TEST(Table, MayHoldOnlyAHeader) {
  test::ScratchFolder const folder;
  Table const table(folder.write("t.csv", "x,y\n"));
  EXPECT_EQ(table.rows(), 0);
  EXPECT_EQ(table.column("y"), 1);
}

TEST(Table, KeepsAllBitsOfWholeNumbers) {
  test::ScratchFolder const folder;
  EXPECT_EQ(Table(folder.write("t.csv", "a,b\n1,968286152024195073\n")).whole_number(0, 1),
            968286152024195073U);
}

TEST(Table, NamesTheLineOfWhatItCannotRead) {
  EXPECT_REFUSED(read_xy("x,y\n1O,2\n3,4\n"), "t.csv:2: '1O' is not a number");
  EXPECT_REFUSED(read_xy("x,y\n1\n3,4\n"), "t.csv:2: '' is not a number");
  EXPECT_REFUSED(read_xy("x,y\n1,2,5\n3,4\n"), "t.csv:2: has 3 values");
  EXPECT_REFUSED(read_xy("x,y\n1,2\n3,nan\n"), "t.csv:3: 'nan' is not a finite");
  EXPECT_REFUSED(read_xy("x;y\n1,234;2\n3.5;4\n"), "t.csv:2: the comma in '1,234' is ambiguous");
  EXPECT_REFUSED(read_xy("x,y\n1,2\n#N/A,3\n4,5\n"), "t.csv:3: '#N/A' is not a number");
  EXPECT_REFUSED(read_xy("x,y\nN/A,N/A\n4,5\n"), "t.csv:2: 'N/A' is not a number");
  EXPECT_REFUSED(read_xy("x,y\n\"1,000\",2\n"), "t.csv:2: the ',' in '1,000' may mark decimals or thousands");
  EXPECT_REFUSED(read_xy("x;y\n5;2\n-1.250;2\n"), "t.csv:3: the '.' in '-1.250' may mark");
  EXPECT_REFUSED(read_xy("x,y\n+-1,2\n"), "'+-1' is not a number");
  EXPECT_REFUSED(read_xy("x,y\n\u22121,2\n"), "'\\xE2\\x88\\x921' is not a number");
  EXPECT_REFUSED(read_xy("x (cm),y\n1,2\n"), "the column 'x' is in 'cm'");
  EXPECT_REFUSED(read_xy("x,z\n1,2\n"), "no column 'y'");
  EXPECT_REFUSED(read_xy(std::string("x\0,\0y\0", 6)), "not UTF-8");
}

}  // namespace
}  // namespace kodet
