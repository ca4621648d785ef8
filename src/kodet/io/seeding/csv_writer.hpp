#pragma once

#include <charconv>
#include <functional>
#include <string>
#include <vector>

#include <kodet/io/file.hpp>

namespace kodet::seeding {

/// Builds a CSV table of numbers, each in the fewest digits that read back exactly. The last column holds the
/// version of the format, where it is no obstacle to a plain CSV reader.
class CsvWriter {
 public:
  /// A part of the table's text.
  class Rows {
   public:
    template <class... Numbers>
    void add(Numbers... numbers) {
      (cell(numbers), ...);
      text_ += "1\n";
    }

   private:
    friend CsvWriter;

    template <class Number>
    void cell(Number number) {
      char digits[32];
      text_.append(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
      text_ += ',';
    }

    std::string text_;
  };

  /// add_row(i, rows) is called for each i below `count`, from any thread.
  CsvWriter(std::string const& header, std::size_t count,
            std::function<void(std::size_t, Rows&)> const& add_row);

  /// Writes and commits the file, gzipped if `name` ends in .gz.
  void save(OutputFile& file, Path const& name) const;

 private:
  std::vector<std::string> parts_;
};

}  // namespace kodet::seeding
