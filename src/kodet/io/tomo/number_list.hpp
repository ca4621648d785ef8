#pragma once

#include <kodet/io/file.hpp>
#include <kodet/io/units.hpp>

namespace kodet::tomo {

struct NumberList {
  std::vector<double> values;
  Unit unit;  ///< That of the header.
};

/// One number for each projection: a table's only column or row, or else the column with one of `names`.
NumberList read_list(Path const& path, std::vector<std::string_view> const& names, Quantity quantity);

}  // namespace kodet::tomo
