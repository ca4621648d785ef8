#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include <gmock/gmock.h>

#include <kodet/backends/backend.hpp>
#include <kodet/core/error.hpp>

/// Expects `statement` to throw an InputError whose message holds `words`.
#define EXPECT_REFUSED(statement, words) \
  EXPECT_THAT([&] { statement; }, testing::ThrowsMessage<kodet::InputError>(testing::HasSubstr(words)))

/// Declares `Suite`, whose TEST_Ps run on each back end in the build; GetParam() is the Backend.
#define KODET_BACKEND_SUITE(Suite)                                                  \
  class Suite : public testing::TestWithParam<kodet::Backend> {};                   \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(kodet::available_backends()), \
                           [](auto const& test) { return kodet::to_string(test.param); })

namespace kodet::test {

/// A folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "kodet-XXXXXX";
    path_ = mkdtemp(pattern.data());
  }
  ~ScratchFolder() { std::filesystem::remove_all(path_); }
  ScratchFolder(ScratchFolder const&) = delete;
  ScratchFolder& operator=(ScratchFolder const&) = delete;

  std::filesystem::path const& path() const { return path_; }

  std::filesystem::path write(std::string const& name, std::string const& contents) const {
    std::ofstream(path_ / name, std::ios::binary) << contents;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace kodet::test
