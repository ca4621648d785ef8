#include <cerrno>
#include <cstring>

#include <zlib.h>

#include <kodet/core/error.hpp>
#include <kodet/io/seeding/csv_writer.hpp>

namespace kodet::seeding {

void CsvWriter::save(OutputFile& file, Path const& name) const {
  bool const packed = extension_of(name) == ".gz";
  gzFile stream = gzopen(file.temporary().c_str(), packed ? "wb1" : "wbT");
  bool const written = stream != nullptr && gzfwrite(text_.data(), 1, text_.size(), stream) == text_.size();
  if (gzclose(stream) != Z_OK || !written) {
    throw WriteError(std::strerror(errno));
  }
  file.commit();
}

}  // namespace kodet::seeding
