#pragma once

#include <span>

#include <kodet/io/file.hpp>
#include <kodet/seeding/helix.hpp>

namespace kodet::seeding {

/// A CSV file of seeds. It is opened first, so that a bad name is refused before the work is done.
class SeedsFile {
 public:
  /// Throws InputError if `path` cannot be written or is one of `inputs`. A name in .gz asks for gzip.
  explicit SeedsFile(Path const& path, std::vector<Path> const& inputs = {})
      : path_(path), file_(path, inputs) {}

  /// Point i of the seeds is written as rows[i]. There is one of `parameters` for each seed.
  void write(std::span<Seed const> seeds, std::span<TrackParameters const> parameters,
             std::span<std::uint32_t const> rows);

 private:
  Path path_;
  OutputFile file_;
};

}  // namespace kodet::seeding
