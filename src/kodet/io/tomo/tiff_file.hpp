#pragma once

#include <string>

#include <tiffio.h>

#include <kodet/io/file.hpp>

namespace kodet::tomo {

/// Owns a libtiff handle, and keeps its messages from the terminal.
class TiffFile {
 public:
  /// `mode` is libtiff's.
  TiffFile(Path const& path, char const* mode);
  ~TiffFile();
  TiffFile(TiffFile const&) = delete;
  TiffFile& operator=(TiffFile const&) = delete;

  operator TIFF*() const { return handle_; }

  /// Unless `succeeded`, throws the library's reason: as an InputError if the file is being read.
  void check(bool succeeded) const;

 private:
  Path path_;
  bool reading_;
  std::string error_;
  TIFF* handle_ = nullptr;
};

}  // namespace kodet::tomo
