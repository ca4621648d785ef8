#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>

#include <unistd.h>
#include <zlib.h>

#include <kodet/core/error.hpp>
#include <kodet/io/file.hpp>
#include <kodet/io/text.hpp>

namespace kodet {

namespace fs = std::filesystem;

namespace {

/// Shows each block to `inspect`, which may refuse the file before the rest is read.
template <class Inspect>
std::string read_blocks(Path const& path, Inspect const& inspect) {
  require_readable(path);
  auto const within_limit = [&](std::size_t size) {
    if (size > max_file_bytes) throw InputError(path.string(), ": is larger than the limit of 4 GiB");
    return size;
  };
  std::size_t const stored = fs::is_regular_file(path) ? within_limit(fs::file_size(path)) : 0;

  std::unique_ptr<gzFile_s, int (*)(gzFile)> const file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw InputError(path.string(), ": ", std::strerror(errno));
  std::string bytes;
  std::vector<char> block(1 << 16);
  for (int count = 0; (count = gzread(file.get(), block.data(), block.size())) > 0;) {
    inspect(std::string_view(block.data(), count));
    within_limit(bytes.size() + count);
    if (bytes.empty()) bytes.reserve(stored);
    bytes.append(block.data(), count);
  }
  int status = Z_OK;
  char const* message = gzerror(file.get(), &status);
  if (status != Z_OK) throw InputError(message);
  return bytes;
}

}  // namespace

void require_readable(Path const& path) {
  if (access(path.c_str(), R_OK) != 0) throw InputError(path.string(), ": ", std::strerror(errno));
  if (fs::is_directory(path)) throw InputError(path.string(), ": is a folder, not a file");
}

std::string read_file(Path const& path) {
  return read_blocks(path, [](std::string_view) {});
}

std::string read_text(Path const& path) {
  std::string contents = read_blocks(path, [&](std::string_view block) {
    if (block.find('\0') == std::string_view::npos) return;
    throw InputError(path.string(),
                     ": is not UTF-8 text, but perhaps UTF-16 or a workbook; save it as plain ",
                     "text or CSV, in UTF-8");
  });
  contents.erase(0, contents.size() - without_byte_order_mark(contents).size());
  return contents;
}

std::string extension_of(Path const& path) { return lowercase(path.extension().string()); }

OutputFile::OutputFile(Path const& path, std::vector<Path> const& inputs) {
  std::error_code error;
  for (Path const& input : inputs) {
    if (fs::equivalent(path, input, error)) {
      throw InputError(path.string(), ": is also an input; choose another name for the output");
    }
  }
  // Renaming over a folder fails only at the end, and over a device such as /dev/null replaces it.
  if (fs::exists(path, error) && !fs::is_regular_file(path)) {
    throw InputError(path.string(), ": exists and is not an ordinary file");
  }
  path_ = fs::weakly_canonical(path, error);
  if (error) throw InputError(path.string(), ": ", error.message());
  temporary_ = text(path_.string(), '.', std::hex, std::random_device()(), ".partial");
  std::FILE* file = std::fopen(temporary_.c_str(), "wbx");
  if (file == nullptr) throw InputError(path.string(), ": cannot be written: ", std::strerror(errno));
  std::fclose(file);
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

void OutputFile::commit() { fs::rename(temporary_, path_); }

}  // namespace kodet
