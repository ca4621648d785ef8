#pragma once

#include <string_view>
#include <vector>

#include <kodet/io/units.hpp>

namespace kodet {

/// Enough for the angles of the longest scan in one row.
inline constexpr std::size_t max_table_columns = 1 << 20;

using Fields = std::vector<std::string_view>;

/// Walks through the lines of a table that are not empty.
class TableLines {
 public:
  explicit TableLines(std::string_view text) : rest_(text) {}

  bool next();

  /// Without its #, if it is a comment.
  std::string_view line() const { return line_; }
  bool is_comment() const { return is_comment_; }
  std::size_t number() const { return number_; }

 private:
  std::string_view rest_;
  std::string_view line_;
  std::size_t number_ = 0;
  bool is_comment_ = false;
};

/// The separator ' ' stands for any run of blanks. Empty fields at the end are dropped.
void split_fields(std::string_view line, char separator, Fields& fields);

/// Where the parts of a text table are. It borrows the text.
struct TableLayout {
  /// With `is_list`, numbers such as 0,5 under one heading are one column.
  TableLayout(std::string_view text, bool is_list);

  char separator = ',';
  std::size_t width = 0;
  std::vector<Heading> headings;  ///< Empty if there is no header.
  TableLines body;                ///< Its next line is the first row.
};

}  // namespace kodet
