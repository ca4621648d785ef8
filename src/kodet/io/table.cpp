#include <array>
#include <cmath>

#include <kodet/core/error.hpp>
#include <kodet/io/table.hpp>
#include <kodet/io/text.hpp>

namespace kodet {
namespace {

using Fields = std::vector<std::string_view>;

struct Line {
  std::string_view text;
  std::size_t number;
  bool comment;
};

std::optional<double> parse_cell(std::string_view cell) {
  if (auto const value = parse_number<double>(cell)) return value;
  std::string with_point(cell);
  std::ranges::replace(with_point, ',', '.');
  return parse_number<double>(with_point);
}

bool is_number(std::string_view cell) { return parse_cell(cell).has_value(); }

/// A spreadsheet's #N/A or #DIV/0! is a cell, to be reported, and no comment.
bool begins_comment(std::string_view text) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  return text.starts_with('#') &&
         std::ranges::none_of(errors, [&](char const* error) { return text.starts_with(error); });
}

bool is_missing_value(std::string_view cell) {
  return cell == "N/A" || cell == "n/a" || cell == "NA" || (cell.starts_with('#') && !begins_comment(cell));
}

/// The separator ' ' stands for any run of blanks. Empty fields at the end are dropped.
void split(std::string_view line, char separator, Fields& fields) {
  fields.clear();
  bool quoted = false;
  std::size_t begin = 0;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    bool const last = i == line.size() || (!quoted && begins_comment(line.substr(i)));
    if (!last && line[i] == '"') quoted = !quoted;
    if (!last && (quoted || !(line[i] == separator || (separator == ' ' && line[i] == '\t')))) continue;
    std::string_view const field = trimmed(line.substr(begin, i - begin), " \t\"");
    if (!field.empty() || separator != ' ') fields.push_back(field);
    if (last) break;
    begin = i + 1;
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

/// The separator that finds the most numbers in `line`, or in a line without any, the most fields.
char separator_of(std::string_view line) {
  Fields fields;
  split(line, ';', fields);
  if (fields.size() > 1) return ';';
  char best = ',';
  std::pair<bool, std::size_t> best_score{false, 0};
  for (char const separator : {',', '\t', ' '}) {
    split(line, separator, fields);
    std::size_t const numbers = std::ranges::count_if(fields, is_number);
    // A comma is a decimal mark only where reading it so leaves nothing but numbers.
    bool const clean =
        fields.size() > 1 && numbers == fields.size() &&
        std::ranges::none_of(fields, [](std::string_view field) { return field.ends_with(','); });
    std::pair const score{clean, numbers * 1000 + (numbers == 0 ? fields.size() : 0)};
    if (score.first > best_score.first || (!best_score.first && score.second > best_score.second)) {
      best = separator;
      best_score = score;
    }
  }
  return best;
}

std::vector<Line> filled_lines(std::string_view text) {
  std::vector<Line> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view const line = take_line(text);
    std::string_view const content = trimmed(line, " \t,;\"");
    if (content.empty()) continue;
    bool const comment = begins_comment(content);
    lines.push_back({comment ? trimmed(content, "# ") : line, number, comment});
  }
  return lines;
}

struct Layout {
  char separator = ',';
  Fields model;  ///< The fields of the last row of numbers, or of the header where there is none.
  bool has_numbers = false;

  explicit Layout(std::vector<Line> const& lines) {
    Fields fields;
    for (auto line = lines.rbegin(); line != lines.rend() && !has_numbers; ++line) {
      if (line->comment) continue;
      char const candidate = separator_of(line->text);
      split(line->text, candidate, fields);
      std::erase(fields, "");
      has_numbers = 2 * static_cast<std::size_t>(std::ranges::count_if(fields, is_number)) >= fields.size();
      if (has_numbers || model.empty()) {
        separator = candidate;
        split(line->text, candidate, model);
      }
    }
  }

  /// A row with a typing error counts as data, so that it is reported and not skipped as a title.
  bool is_data(Fields const& fields) const {
    std::size_t const numbers = std::ranges::count_if(fields, is_number);
    if (std::ranges::any_of(fields, is_missing_value)) return true;
    std::size_t const wanted = std::ranges::count_if(model, is_number);
    return has_numbers && numbers > 0 &&
           (fields.size() == model.size() || numbers == fields.size() || numbers >= wanted);
  }
};

}  // namespace

Table::Table(Path const& path) : path_(path), text_(read_file(path)) {
  if (text_.find('\0') != std::string::npos) {
    throw InputError(path.string(), ": is not UTF-8 text; save it as a UTF-8 CSV file");
  }
  std::vector<Line> const lines = filled_lines(without_byte_order_mark(text_));
  Layout const layout(lines);

  // The header is the last line above the data that is wide enough, and a comment only if no other is.
  Fields fields;
  Fields header;
  bool header_is_comment = true;
  auto line = lines.begin();
  for (; line != lines.end(); ++line) {
    split(line->text, layout.separator, fields);
    if (!line->comment && layout.is_data(fields)) break;
    bool const may_be_wider = !line->comment && layout.separator != ' ';
    if ((fields.size() == layout.model.size() || (may_be_wider && fields.size() > layout.model.size())) &&
        (header_is_comment || !line->comment)) {
      header = fields;
      header_is_comment = line->comment;
    }
  }

  // Under a header, a row may end early, as it does where a last column of notes is empty.
  std::size_t const width = std::max(header.size(), layout.model.size());
  std::vector<bool> filled(width, !layout.has_numbers);
  for (; line != lines.end(); ++line) {
    if (line->comment) continue;
    split(line->text, layout.separator, fields);
    lines_.push_back(line->number);
    if (fields.size() > width || (fields.size() < width && (header.empty() || layout.separator == ' '))) {
      throw InputError(place(rows() - 1), ": has ", fields.size(), " values, but ",
                       header.empty() ? "the last row" : "the header", " has ", width);
    }
    fields.resize(width);
    for (std::size_t i = 0; i < width; ++i) filled[i] = filled[i] || !fields[i].empty();
    cells_.insert(cells_.end(), fields.begin(), fields.end());
  }

  // Columns that are empty throughout do not count.
  columns_ = std::ranges::count(filled, true);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (filled[i % width]) cells_[kept++] = cells_[i];
  }
  cells_.resize(kept);
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (filled[i]) header_.push_back(lowercase(header[i]));
  }
  require_one_decimal_mark();
  // Semicolons go with decimal commas, and other separators with points.
  refuse_thousands(layout.separator == ';' ? '.' : ',');
}

void Table::require_one_decimal_mark() const {
  auto const first_number_with = [&](char mark) {
    return std::ranges::find_if(
        cells_, [&](std::string_view cell) { return cell.find(mark) != cell.npos && is_number(cell); });
  };
  auto const comma = first_number_with(',');
  if (comma != cells_.end() && first_number_with('.') != cells_.end()) {
    throw InputError(place((comma - cells_.begin()) / columns_), ": the comma in '", *comma,
                     "' is ambiguous, since other numbers have a decimal point; use one decimal mark and no "
                     "thousands separator");
  }
}

void Table::refuse_thousands(char mark) const {
  std::optional<std::size_t> doubtful;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    std::string_view const digits = trimmed(cells_[i], "+-");
    std::size_t const whole = std::min(digits.find_first_not_of("0123456789"), digits.size());
    bool const marked = whole < digits.size() && digits[whole] == mark;
    if ((!marked && whole <= 3) || !is_number(digits)) continue;
    // One number that cannot be in groups of three settles it for all.
    if (whole > 3 || whole == 0 || digits[0] == '0' || digits.size() != whole + 4 ||
        !parse_number<unsigned>(digits.substr(whole + 1)))
      return;
    doubtful = doubtful.value_or(i);
  }
  if (doubtful) {
    throw InputError(place(*doubtful / columns_), ": the '", mark, "' in '", cells_[*doubtful],
                     "' may mark decimals or thousands; give one number a fourth decimal, or drop the "
                     "thousands separators");
  }
}

std::optional<std::size_t> Table::find_column(std::string_view lowercase_name) const {
  auto const found = std::ranges::find(header_, lowercase_name);
  if (found == header_.end()) return std::nullopt;
  if (std::ranges::count(header_, lowercase_name) > 1) {
    throw InputError(path_.string(), ": has more than one column '", lowercase_name, "'");
  }
  return found - header_.begin();
}

std::size_t Table::column(std::string_view lowercase_name) const {
  if (auto const found = find_column(lowercase_name)) return *found;
  if (header_.empty())
    throw InputError(path_.string(), ": has no header to name its column '", lowercase_name, "'");
  std::string names;
  for (std::string const& name : header_) names += text(names.empty() ? "" : ", ", name);
  throw InputError(path_.string(), ": has no column '", lowercase_name, "'; the row above its numbers names ",
                   names);
}

double Table::number(std::size_t row, std::size_t column) const {
  if (auto const value = parse_cell(cell(row, column))) return *value;
  throw InputError(place(row), ": '", cell(row, column), "' is not a number");
}

double Table::finite_number(std::size_t row, std::size_t column) const {
  double const value = number(row, column);
  if (!std::isfinite(value))
    throw InputError(place(row), ": '", cell(row, column), "' is not a finite number");
  return value;
}

std::uint64_t Table::whole_number(std::size_t row, std::size_t column) const {
  if (auto const value = parse_number<std::uint64_t>(cell(row, column))) return *value;
  double const value = number(row, column);
  if (value >= 0 && value < 0x1p53 && value == std::floor(value)) return static_cast<std::uint64_t>(value);
  throw InputError(place(row), ": '", cell(row, column), "' is not an exact whole number of 0 or more");
}

std::string Table::place(std::size_t row) const { return text(path_.string(), ':', lines_[row]); }

}  // namespace kodet
