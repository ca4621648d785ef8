#pragma once

#include <kodet/io/hdf5.hpp>
#include <kodet/pdf/optical_map.hpp>

namespace kodet {

/// Writes an optical map to HDF5 as its parts come. The file appears only with commit().
class MapWriter {
 public:
  MapWriter(Path const& path, std::vector<Path> const& inputs, MapRequest const& request,
            std::uint32_t channels, std::uint64_t seed);

  void append(MapPart const& part);
  void commit();

 private:
  MapRequest request_;
  hsize_t channels_;
  OutputFile output_;
  hdf5::Handle file_, probability_, counts_;
};

}  // namespace kodet
