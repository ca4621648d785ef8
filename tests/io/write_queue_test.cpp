#include <kodet/io/write_queue.hpp>

#include "../support/testing.hpp"

namespace kodet::hdf5 {
namespace {

TEST(WriteQueue, KeepsTheOrderOfLargeAndSmallWrites) {
  std::vector<int> written, wanted;
  WriteQueue queue;
  for (int i = 0; i < 300; ++i) {
    queue.add([&written, i] { written.push_back(i); }, i % 3 == 0);
    wanted.push_back(i);
  }
  queue.finish();
  EXPECT_EQ(written, wanted);
}

TEST(WriteQueue, PassesOnAFailureAndWritesNothingAfterIt) {
  bool wrote = false;
  auto const write_both = [&] {
    WriteQueue queue;
    queue.add([] { throw InputError("the first write"); }, true);
    queue.add([&] { wrote = true; }, true);
    queue.finish();
  };
  EXPECT_REFUSED(write_both(), "the first write");
  EXPECT_FALSE(wrote);
}

}  // namespace
}  // namespace kodet::hdf5
