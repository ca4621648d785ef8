#include <cerrno>
#include <cstring>

#include <zlib.h>

#include <kodet/core/blocks.hpp>
#include <kodet/core/error.hpp>
#include <kodet/io/seeding/csv_writer.hpp>

namespace kodet::seeding {

CsvWriter::CsvWriter(std::string const& header, std::size_t count,
                     std::function<void(std::size_t, Rows&)> const& add_row) {
  constexpr std::size_t block = 4096;
  parts_.resize(2 + count / block);
  parts_[0] = header + ",format_version\n";
  for_each_block(count, block, [&](std::size_t first, std::size_t end) {
    Rows rows;
    for (std::size_t i = first; i < end; ++i) add_row(i, rows);
    parts_[1 + first / block] = std::move(rows.text_);
  });
}

void CsvWriter::save(OutputFile& file, Path const& name) const {
  bool const packed = extension_of(name) == ".gz";
  // The file is empty. To truncate it would make ext4 flush it when it closes.
  gzFile stream = gzopen(file.temporary().c_str(), packed ? "ab1" : "abT");
  bool const written = stream != nullptr && std::ranges::all_of(parts_, [&](std::string const& part) {
                         return gzfwrite(part.data(), 1, part.size(), stream) == part.size();
                       });
  if (gzclose(stream) != Z_OK || !written) {
    throw WriteError(std::strerror(errno));
  }
  file.commit();
}

}  // namespace kodet::seeding
