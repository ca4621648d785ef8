#include <kodet/io/file.hpp>

#include "../support/testing.hpp"

namespace kodet {
namespace {

TEST(OutputFile, LeavesAnEarlierOutputAloneUntilCommitted) {
  test::ScratchFolder const folder;
  Path const path = folder.write("out", "old");
  {
    OutputFile const abandoned(path);
    std::ofstream(abandoned.temporary()) << "half";
  }
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);

  OutputFile output(path);
  std::ofstream(output.temporary()) << "new";
  output.commit();
  EXPECT_EQ(read_file(path), "new");
}

TEST(OutputFile, IsWholeIfPartsWentToTheDiskWhileItWasWritten) {
  test::ScratchFolder const folder;
  Path const path = folder.write("out", "old");
  OutputFile output(path);
  for (char const* part : {"one ", "two ", "three"}) {
    std::ofstream(output.temporary(), std::ios::app) << part;
    std::this_thread::sleep_for(std::chrono::milliseconds(60));
    EXPECT_EQ(read_file(path), "old");
  }
  output.commit();
  EXPECT_EQ(read_file(path), "one two three");
}

TEST(OutputFile, RefusesInputsFoldersAndMissingFolders) {
  test::ScratchFolder const folder;
  Path const input = folder.write("in", "data");
  EXPECT_REFUSED(OutputFile(folder.path() / "." / "in", {input}), "is also an input");
  EXPECT_REFUSED(OutputFile{folder.path()}, "not an ordinary file");
  EXPECT_REFUSED(OutputFile(folder.path() / "nowhere" / "out"), "cannot be written");
}

TEST(ReadFile, RefusesMissingAndCutOffFiles) {
  test::ScratchFolder const folder;
  EXPECT_REFUSED(read_file(folder.path() / "absent"), "absent: No such file");
  std::string const gzip_header("\x1f\x8b\x08\0\0\0\0\0\0\x03", 10);
  EXPECT_REFUSED(read_file(folder.write("cut.gz", gzip_header)), "unexpected end of file");
}

}  // namespace
}  // namespace kodet
