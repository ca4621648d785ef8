#include <cstdio>

#include <kodet/core/error.hpp>
#include <kodet/io/tomo/tiff_file.hpp>

namespace kodet::tomo {

TiffFile::TiffFile(Path const& path, char const* mode) : path_(path), reading_(mode[0] == 'r') {
  auto const keep = [](TIFF*, void* error, char const*, char const* format, va_list arguments) {
    char message[512];
    std::vsnprintf(message, sizeof message, format, arguments);
    if (error != nullptr) *static_cast<std::string*>(error) = message;
    return 1;
  };
  TIFFOpenOptions* const options = TIFFOpenOptionsAlloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options, keep, &error_);
  TIFFOpenOptionsSetWarningHandlerExtR(options, keep, nullptr);
  handle_ = TIFFOpenExt(path.c_str(), mode, options);
  TIFFOpenOptionsFree(options);
  check(handle_ != nullptr);
}

TiffFile::~TiffFile() { TIFFClose(handle_); }

void TiffFile::check(bool succeeded) const {
  if (succeeded) return;
  if (reading_) throw InputError(path_.string(), ": not readable as TIFF: ", error_);
  throw WriteError(error_);
}

}  // namespace kodet::tomo
