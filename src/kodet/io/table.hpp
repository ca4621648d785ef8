#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kodet/io/file.hpp>

namespace kodet {

/// A text table of numbers as people save them: split by commas, semicolons, tabs or spaces, perhaps
/// gzipped, with decimal commas, quotes, # comments, empty rows, a title and a header.
/// Every error names the file and the line.
class Table {
 public:
  explicit Table(Path const& path);
  Table(Table const&) = delete;
  Table& operator=(Table const&) = delete;

  std::size_t rows() const { return lines_.size(); }
  std::size_t columns() const { return columns_; }

  /// The column names in lower case; empty if the table has no header.
  std::vector<std::string> const& header() const { return header_; }
  std::optional<std::size_t> find_column(std::string_view lowercase_name) const;
  /// Throws InputError if there is no such column.
  std::size_t column(std::string_view lowercase_name) const;

  /// May be NaN or infinite, where the file spells one out.
  double number(std::size_t row, std::size_t column) const;
  double finite_number(std::size_t row, std::size_t column) const;
  /// Exact over all 64 bits.
  std::uint64_t whole_number(std::size_t row, std::size_t column) const;

  /// "FILE:LINE", to begin a message about a row.
  std::string place(std::size_t row) const;

 private:
  std::string_view cell(std::size_t row, std::size_t column) const { return cells_[row * columns_ + column]; }
  void require_one_decimal_mark() const;
  /// Refuses a table in which every number with `mark` could be one in groups of three digits.
  void refuse_thousands(char mark) const;

  Path path_;
  std::string text_;
  std::size_t columns_ = 0;
  std::vector<std::string> header_;
  std::vector<std::string_view> cells_;
  std::vector<std::size_t> lines_;
};

}  // namespace kodet
