#include <future>

#include <kodet/io/hdf5.hpp>

#include "../support/testing.hpp"

namespace kodet::hdf5 {
namespace {

TEST(Hdf5, PrintsNothingWhenACallFailsOnAnotherThread) {
  test::ScratchFolder const folder;
  Handle const file = create_file(folder.path() / "a.h5", "test", 1);
  create_dataset(file, "values", H5T_NATIVE_FLOAT, {4});
  Dataset const dataset(file, "values");
  testing::internal::CaptureStderr();
  EXPECT_REFUSED(std::async(std::launch::async, [&] { dataset.read_rows<float>(3, 2); }).get(),
                 "a.h5: values: ");
  EXPECT_THROW(std::async(std::launch::async, [&] { create_group(file, "values"); }).get(),
               std::runtime_error);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace kodet::hdf5
