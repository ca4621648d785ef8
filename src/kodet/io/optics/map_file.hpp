#pragma once

#include <memory>

#include <kodet/io/file.hpp>
#include <kodet/pdf/optical_map.hpp>

namespace kodet {

/// Writes an optical map to HDF5 as its parts come. The file appears only with commit().
class MapWriter {
 public:
  MapWriter(Path const& path, std::vector<Path> const& inputs, MapRequest const& request,
            std::uint32_t channels, std::uint64_t seed);
  ~MapWriter();
  MapWriter(MapWriter const&) = delete;
  MapWriter& operator=(MapWriter const&) = delete;

  void append(MapPart const& part);
  void commit();

 private:
  struct Open;
  MapRequest request_;
  std::uint64_t channels_;
  OutputFile output_;
  std::unique_ptr<Open> open_;
};

}  // namespace kodet
