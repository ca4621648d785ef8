#pragma once

#include <charconv>
#include <string>

#include <kodet/io/file.hpp>

namespace kodet::seeding {

/// Builds a CSV table of numbers, each in the fewest digits that read back exactly. The last column holds the
/// version of the format, where it is no obstacle to a plain CSV reader.
class CsvWriter {
 public:
  /// Rows alone, for another table to append().
  CsvWriter() = default;
  explicit CsvWriter(std::string const& header) : text_(header + ",format_version\n") {}

  template <class... Numbers>
  void row(Numbers... numbers) {
    (cell(numbers), ...);
    text_ += "1\n";
  }

  void append(CsvWriter const& rows) { text_ += rows.text_; }

  /// Writes and commits the file, gzipped if `name` ends in .gz.
  void save(OutputFile& file, Path const& name) const;

 private:
  template <class Number>
  void cell(Number number) {
    char digits[32];
    text_.append(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
    text_ += ',';
  }

  std::string text_;
};

}  // namespace kodet::seeding
