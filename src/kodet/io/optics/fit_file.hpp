#pragma once

#include <fstream>

#include <kodet/io/file.hpp>
#include <kodet/pdf/source_fit.hpp>

namespace kodet {

/// Writes one CSV row for each fitted event. The file appears only with commit().
class FitWriter {
 public:
  /// `names` are those of SourceFitter::names.
  FitWriter(Path const& path, std::vector<Path> const& inputs, std::vector<std::string> const& names);

  void append(std::uint32_t event, std::size_t channels_hit, SourceFit const& fit);
  void commit();

 private:
  OutputFile output_;
  std::ofstream stream_;
};

}  // namespace kodet
