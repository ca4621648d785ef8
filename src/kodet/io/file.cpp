#include <cerrno>
#include <condition_variable>
#include <cstdio>
#include <cstring>
#include <memory>
#include <mutex>
#include <random>
#include <set>

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <kodet/core/error.hpp>
#include <kodet/io/file.hpp>
#include <kodet/io/text.hpp>

namespace kodet {

namespace fs = std::filesystem;

namespace {

constexpr char const* unfinished_ending = ".partial";

struct Unfinished {
  std::mutex mutex;
  std::set<Path> files;
};

/// It never dies, since a signal may come while the program exits.
Unfinished& unfinished() {
  static auto* const all = new Unfinished;
  return *all;
}

void write_to_disk(Path const& path) {
  int const file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  // Some file systems cannot be asked.
  int const error = file >= 0 && (fdatasync(file) == 0 || errno == EINVAL) ? 0 : errno;
  if (file >= 0) close(file);
  if (error != 0) throw WriteError(std::strerror(error));
}

/// Sends what the file gains to its disk, until asked to stop. It leaves any error for write_to_disk() to
/// find.
void keep_writing_back([[maybe_unused]] std::stop_token const& stop, [[maybe_unused]] Path const& path) {
#ifdef SYNC_FILE_RANGE_WRITE
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any woken;
  while (!woken.wait_for(lock, stop, std::chrono::milliseconds(50), [&] { return stop.stop_requested(); })) {
    int const file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (file < 0) continue;
    sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
    close(file);
  }
#endif
}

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
  if (path.extension() == unfinished_ending)
    throw InputError(path.string(),
                     ": was left unfinished by a run that was killed; delete it, and run again");
}

std::string read_file(Path const& path) {
  return read_blocks(path, [](std::string_view) {});
}

std::string read_text(Path const& path) {
  std::string contents = read_blocks(path, [&](std::string_view block) {
    if (!block.contains('\0')) return;
    throw InputError(path.string(),
                     ": is not UTF-8 text, but perhaps UTF-16 or a workbook; save it as plain ",
                     "text or CSV, in UTF-8");
  });
  contents.erase(0, contents.size() - without_byte_order_mark(contents).size());
  return contents;
}

std::string extension_of(Path const& path) { return lowercase(path.extension().string()); }

WriteError::WriteError(std::string const& cause)
    : std::runtime_error("cannot write the output: " + cause +
                         "; make room on its disk or choose another place. Any earlier output is untouched") {
}

void check_written(std::ios const& stream) {
  if (!stream) throw WriteError(std::strerror(errno));
}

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
  temporary_ = text(path_.string(), '.', std::hex, std::random_device()(), unfinished_ending);
  // commit() will have to wait for the disk, which can start while the work goes on.
  if (fs::exists(path_, error)) write_back_ = std::jthread(keep_writing_back, temporary_);
  std::lock_guard const lock(unfinished().mutex);
  std::FILE* file = std::fopen(temporary_.c_str(), "wbx");
  if (file == nullptr && (errno == ENOSPC || errno == EDQUOT)) throw WriteError(std::strerror(errno));
  if (file == nullptr) throw InputError(path.string(), ": cannot be written: ", std::strerror(errno));
  std::fclose(file);
  unfinished().files.insert(temporary_);
}

OutputFile::~OutputFile() {
  std::lock_guard const lock(unfinished().mutex);
  std::error_code ignored;
  fs::remove(temporary_, ignored);
  unfinished().files.erase(temporary_);
}

void OutputFile::commit() {
  write_back_ = {};
  // An earlier output goes only when the new one would outlive a crash of the machine.
  if (fs::exists(path_)) write_to_disk(temporary_);
  std::lock_guard const lock(unfinished().mutex);
  std::error_code error;
  fs::rename(temporary_, path_, error);
  if (error) throw WriteError(error.message());
}

void OutputFile::abandon_all() {
  unfinished().mutex.lock();
  std::error_code ignored;
  for (Path const& file : unfinished().files) fs::remove(file, ignored);
}

}  // namespace kodet
