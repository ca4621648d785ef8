#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace kodet {

using Path = std::filesystem::path;

/// The largest text or mesh file that kodet reads, after unpacking.
inline constexpr std::size_t max_file_bytes = std::size_t{4} << 30;

/// Throws InputError, with the cause, unless `path` is a file that can be read.
void require_readable(Path const& path);

/// The bytes of a file, unpacked if it is gzipped.
std::string read_file(Path const& path);

/// The same for UTF-8 text, without its byte-order mark.
std::string read_text(Path const& path);

/// The last extension in lower case, with its dot.
std::string extension_of(Path const& path);

/// An output could not be written. The message adds what to do to the `cause`.
class WriteError : public std::runtime_error {
 public:
  explicit WriteError(std::string const& cause);
};

/// Throws WriteError, with errno's cause, if the stream has failed.
void check_written(std::ios const& stream);

/// Makes an output appear whole or not at all: write to temporary(), then commit().
/// Without the commit, the temporary file is removed and an earlier output stays as it was.
class OutputFile {
 public:
  /// Throws InputError if `path` cannot be written or is one of `inputs`.
  explicit OutputFile(Path const& path, std::vector<Path> const& inputs = {});
  ~OutputFile();
  OutputFile(OutputFile const&) = delete;
  OutputFile& operator=(OutputFile const&) = delete;

  Path const& temporary() const { return temporary_; }
  void commit();

  /// For a program that is about to end without unwinding: removes every temporary file. Any thread that
  /// makes, commits or destroys an OutputFile afterwards waits for ever.
  static void abandon_all();

 private:
  Path path_;
  Path temporary_;
  std::jthread write_back_;
};

}  // namespace kodet
