#include <cmath>

#include <kodet/core/blocks.hpp>
#include <kodet/core/error.hpp>
#include <kodet/io/table.hpp>
#include <kodet/io/table_layout.hpp>
#include <kodet/io/text.hpp>

namespace kodet {

Table::Table(Path const& path, Kind kind) : path_(path), text_(read_text(path)) {
  TableLayout layout = at_place(path.string(), [&] { return TableLayout(text_, kind == Kind::list); });
  // Under a header, a row may end early, as it does where a last column of notes is empty.
  bool const may_end_early = !layout.headings.empty() && layout.separator != ' ';
  while (layout.body.next()) {
    if (!layout.body.is_comment()) rows_.push_back({layout.body.number(), layout.body.line()});
  }
  std::vector<std::atomic<bool>> filled(layout.width);
  cells_.resize(rows() / block_rows + 1);
  for_each_block(rows(), block_rows, [&](std::size_t first, std::size_t end) {
    Fields fields, cells;
    std::vector<std::size_t> starts{0};
    for (std::size_t row = first; row < end; ++row) {
      split_fields(rows_[row].text, layout.separator, fields);
      if (fields.size() > layout.width || (fields.size() < layout.width && !may_end_early)) {
        throw InputError(place(row), ": has ", fields.size(), " values, but ",
                         layout.headings.empty() ? "the last row" : "the header", " has ", layout.width);
      }
      for (std::size_t i = 0; i < fields.size(); ++i) {
        if (!filled[i] && !fields[i].empty()) filled[i] = true;
      }
      cells.insert(cells.end(), fields.begin(), fields.end());
      starts.push_back(cells.size());
    }
    std::span const kept = cells_[first / block_rows] = std::move(cells);
    for (std::size_t i = 0; i < end - first; ++i)
      rows_[first + i].cells = kept.subspan(starts[i], starts[i + 1] - starts[i]);
  });
  for (std::size_t i = 0; i < layout.width; ++i) {
    if (!filled[i] && !rows_.empty()) continue;
    columns_.push_back(i);
    if (!layout.headings.empty()) header_.push_back(layout.headings[i]);
  }
  if (text_.contains(',') && (layout.separator != ',' || text_.contains('"'))) require_one_decimal_mark();
  // Semicolons go with decimal commas, and other separators with points.
  refuse_thousands(layout.separator == ';' ? '.' : ',');
}

template <class Test>
std::optional<std::pair<std::size_t, std::string_view>> Table::find_cell(Test const& test) const {
  for (std::size_t row = 0; row < rows(); ++row) {
    for (std::string_view const cell : rows_[row].cells) {
      if (test(cell)) return std::pair(row, cell);
    }
  }
  return std::nullopt;
}

void Table::require_one_decimal_mark() const {
  auto const first_number_with = [&](char mark) {
    return find_cell(
        [&](std::string_view cell) { return cell.find(mark) != cell.npos && parse_decimal(cell); });
  };
  auto const comma = first_number_with(',');
  if (comma && first_number_with('.')) {
    throw InputError(place(comma->first), ": the comma in ", excerpt(comma->second),
                     " is ambiguous, since other numbers have a decimal point; use one decimal mark and no "
                     "thousands separator");
  }
}

void Table::refuse_thousands(char mark) const {
  auto const bears_on_it = [&](std::string_view cell) {
    std::string_view const digits = trimmed(cell, "+-");
    std::size_t const whole = std::min(digits.find_first_not_of("0123456789"), digits.size());
    return (whole > 3 || digits.substr(whole).starts_with(mark)) && parse_decimal(digits);
  };
  auto const doubtful = find_cell(bears_on_it);
  // One number that cannot be in groups of three settles it for all.
  if (doubtful && !find_cell([&](std::string_view cell) {
        return bears_on_it(cell) && !may_mark_thousands(cell, mark);
      })) {
    throw InputError(place(doubtful->first), ": the '", mark, "' in ", excerpt(doubtful->second),
                     " may mark decimals or thousands; give one number a fourth decimal, or drop the "
                     "thousands separators");
  }
}

std::optional<std::size_t> Table::find_column(std::string_view lowercase_name) const {
  // Beside "x", a column "x_cm" is another one.
  for (auto const part : {&Heading::words, &Heading::name}) {
    auto const count = std::ranges::count(header_, lowercase_name, part);
    if (count > 1) throw InputError(path_.string(), ": has more than one column ", excerpt(lowercase_name));
    if (count == 1) return std::ranges::find(header_, lowercase_name, part) - header_.begin();
  }
  return std::nullopt;
}

std::size_t Table::column(std::string_view lowercase_name) const {
  if (auto const found = find_column(lowercase_name)) return *found;
  if (columns_.empty()) throw InputError(path_.string(), ": is empty");
  if (header_.empty())
    throw InputError(path_.string(), ": has no header to name its column ", excerpt(lowercase_name));
  throw InputError(path_.string(), ": has no column ", excerpt(lowercase_name),
                   "; the row above its numbers names ", column_names());
}

std::string Table::column_names() const {
  constexpr std::size_t most = 20;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < header_.size() && i <= most; ++i)
    names.push_back(i < most ? excerpt(header_[i].words) : "...");
  return joined(names);
}

bool Table::holds_numbers(std::size_t column) const {
  for (std::size_t row = 0; row < rows(); ++row) {
    if (parse_decimal(trimmed(cell(row, column), " %"))) return true;
  }
  return false;
}

double Table::number(std::size_t row, std::size_t column, Quantity quantity) const {
  std::string_view const given = cell(row, column);
  // A spreadsheet saves a cell as it shows it.
  bool const percent = given.ends_with('%') && (quantity == Quantity::number || quantity == Quantity::any);
  auto const value = parse_decimal(percent ? trimmed(given, " %") : given);
  if (!value) throw InputError(place(row), ": ", excerpt(given), " is not a number");
  if (percent) return *value / 100;
  if (header_.empty() || header_[column].unit.empty()) return *value;
  try {
    return *value * header_[column].unit.factor(quantity);
  } catch (InputError const& error) {
    throw InputError(path_.string(), ": the column ", excerpt(header_[column].name), ' ', error.what());
  }
}

double Table::finite_number(std::size_t row, std::size_t column, Quantity quantity) const {
  double const value = number(row, column, quantity);
  if (!std::isfinite(value))
    throw InputError(place(row), ": ", excerpt(cell(row, column)), " is not a finite number");
  return value;
}

std::uint64_t Table::whole_number(std::size_t row, std::size_t column) const {
  if (auto const value = parse_number<std::uint64_t>(cell(row, column))) return *value;
  double const value = number(row, column, Quantity::any);
  if (value >= 0 && value < 0x1p53 && value == std::floor(value)) return static_cast<std::uint64_t>(value);
  throw InputError(place(row), ": ", excerpt(cell(row, column)),
                   " is not an exact whole number of 0 or more");
}

std::string Table::place(std::size_t row) const { return text(path_.string(), ':', rows_[row].line); }

std::string_view Table::cell(std::size_t row, std::size_t column) const {
  auto const cells = rows_[row].cells;
  return columns_[column] < cells.size() ? cells[columns_[column]] : std::string_view();
}

}  // namespace kodet
