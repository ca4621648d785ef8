#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <kodet/core/host_memory.hpp>
#include <kodet/io/file.hpp>
#include <kodet/io/units.hpp>

namespace kodet {

/// A text table of numbers as people save them: split by commas, semicolons, tabs or spaces, perhaps
/// gzipped, with decimal commas, quotes, # comments, empty rows, a title, a header and units.
/// Every error names the file and the line.
class Table {
 public:
  /// In a list, which should have one column, commas under a single heading are decimal marks.
  enum class Kind { table, list };

  /// A fair share of work for one thread; any number of them may read a table.
  static constexpr std::size_t block_rows = 4096;

  explicit Table(Path const& path, Kind kind = Kind::table);
  Table(Table const&) = delete;
  Table& operator=(Table const&) = delete;

  Path const& path() const { return path_; }
  std::size_t rows() const { return rows_.size(); }
  /// Those that are empty throughout do not count.
  std::size_t columns() const { return columns_.size(); }

  /// One for each column; empty if the table has no header.
  std::vector<Heading> const& header() const { return header_; }
  std::optional<std::size_t> find_column(std::string_view lowercase_name) const;
  /// Throws InputError if there is no such column.
  std::size_t column(std::string_view lowercase_name) const;
  /// "'x', 'y'", for a message.
  std::string column_names() const;

  bool holds_numbers(std::size_t column) const;

  /// In kodet's unit for `quantity`. May be NaN or infinite, where the file spells one out.
  double number(std::size_t row, std::size_t column, Quantity quantity = Quantity::number) const;
  double finite_number(std::size_t row, std::size_t column, Quantity quantity = Quantity::number) const;
  /// Exact over all 64 bits.
  std::uint64_t whole_number(std::size_t row, std::size_t column) const;

  /// "FILE:LINE", to begin a message about a row.
  std::string place(std::size_t row) const;

 private:
  struct Row {
    std::size_t line;
    std::string_view text;
    std::span<std::string_view const> cells{};  ///< Without the empty ones at its end.
  };

  std::string_view cell(std::size_t row, std::size_t column) const;
  /// The row of the first cell that passes `test`, and that cell.
  template <class Test>
  std::optional<std::pair<std::size_t, std::string_view>> find_cell(Test const& test) const;
  void require_one_decimal_mark() const;
  /// Refuses a table in which every number with `mark` could be one in groups of three digits.
  void refuse_thousands(char mark) const;

  Path path_;
  std::string text_;
  std::vector<Heading> header_;
  std::vector<std::size_t> columns_;  ///< The place of each among a row's cells.
  LargeVector<Row> rows_;
  std::vector<std::vector<std::string_view>> cells_;  ///< Of each block of rows.
};

}  // namespace kodet
