#include <array>

#include <kodet/core/error.hpp>
#include <kodet/io/table_layout.hpp>
#include <kodet/io/text.hpp>

namespace kodet {
namespace {

bool is_number(std::string_view field) {
  return parse_decimal(field.ends_with('%') ? trimmed(field, " %") : field).has_value();
}

std::size_t count_numbers(Fields const& fields) { return std::ranges::count_if(fields, is_number); }

/// A spreadsheet's #N/A or #DIV/0! is a cell, to be reported, and no comment.
bool begins_comment(std::string_view text) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  return text.starts_with('#') &&
         std::ranges::none_of(errors, [&](char const* error) { return text.starts_with(error); });
}

bool is_missing_value(std::string_view field) {
  return field == "N/A" || field == "n/a" || field == "NA" ||
         (field.starts_with('#') && !begins_comment(field));
}

/// The separator that finds the most numbers in `line`, or in a line without any, the most fields.
char separator_of(std::string_view line) {
  Fields fields;
  split_fields(line, ';', fields);
  if (fields.size() > 1) return ';';
  char best = ',';
  std::pair<bool, std::size_t> best_score{false, 0};
  for (char const separator : {',', '\t', ' '}) {
    split_fields(line, separator, fields);
    std::size_t const numbers = count_numbers(fields);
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

/// Commas are the decimal marks of one column if some numbers lack them, or in a list with one heading.
bool is_column_with_decimal_commas(std::string_view text, bool is_list) {
  std::string_view heading;
  bool with_comma = false;
  bool without_comma = false;
  for (TableLines lines(text); lines.next();) {
    if (lines.is_comment()) continue;
    std::string_view const line = trimmed(lines.line());
    if (is_number(line) && !line.starts_with(',') && !line.ends_with(',')) {
      (line.contains(',') ? with_comma : without_comma) = true;
    } else if (with_comma || without_comma) {
      return false;
    } else {
      heading = line;
    }
  }
  return with_comma && !heading.contains(',') && (without_comma || (is_list && !heading.empty()));
}

/// What the other lines are held against: the last row of numbers, or the header where there is none.
struct ModelRow {
  char separator = ',';
  std::size_t width = 0;
  std::size_t numbers = 0;

  ModelRow(std::string_view text, bool is_list) {
    Fields fields;
    for (std::string_view rest = text; !rest.empty() && numbers == 0;) {
      std::size_t const start = rest.find_last_of("\r\n") + 1;
      TableLines last(rest.substr(start));
      rest = rest.substr(0, std::max<std::size_t>(start, 1) - 1);
      if (!last.next() || last.is_comment()) continue;
      char const candidate = separator_of(last.line());
      split_fields(last.line(), candidate, fields);
      std::size_t const found = count_numbers(fields);
      std::size_t const filled = fields.size() - std::ranges::count(fields, "");
      if (2 * found >= filled || (found >= 2 && candidate != ' ')) numbers = found;
      if (numbers == 0 && width > 0) continue;
      separator = candidate;
      width = fields.size();
    }
    if (separator == ',' && width <= 2 && is_column_with_decimal_commas(text, is_list)) {
      separator = '\t';
      width = numbers = 1;
    }
  }

  bool matches(Fields const& fields) const {
    return numbers > 0 && fields.size() == width && count_numbers(fields) >= numbers;
  }

  /// A row with a typing error counts as data, so that it is reported and not skipped as a title.
  bool resembles(Fields const& fields) const {
    if (std::ranges::any_of(fields, is_missing_value)) return true;
    std::size_t const found = count_numbers(fields);
    return numbers > 0 && found > 0 && (fields.size() == width || found == fields.size() || found >= numbers);
  }
};

/// Cuts `line` where cut_before(i) holds.
template <class CutBefore>
Fields cut(std::string_view line, CutBefore const& cut_before) {
  Fields pieces;
  for (std::size_t begin = 0, i = 1; i <= line.size(); ++i) {
    if (i < line.size() && !cut_before(i)) continue;
    std::string_view const piece = trimmed(line.substr(begin, i - begin), " \t,;\"");
    if (!piece.empty()) pieces.push_back(piece);
    begin = i;
  }
  return pieces;
}

/// The headings of `line`, if it has enough. Between blanks, a heading may itself hold blanks.
std::optional<Fields> as_header(TableLines const& lines, ModelRow const& model) {
  std::string_view const line = lines.line();
  Fields fields;
  split_fields(line, model.separator, fields);
  bool const has_units = line.find_first_of("([") != std::string_view::npos;
  bool const may_be_wider = !lines.is_comment() && model.separator != ' ';
  if ((model.separator != ' ' || !has_units) &&
      (fields.size() == model.width || (may_be_wider && fields.size() > model.width)))
    return fields;
  if (!has_units || (model.separator != ' ' && model.separator != '\t')) return std::nullopt;

  auto const follows = [&](std::size_t i, std::string_view marks) {
    return marks.find(line[i - 1]) != marks.npos;
  };
  auto const begins_word = [&](std::size_t i) {
    return follows(i, " \t") && !std::string_view(" \t([").contains(line[i]);
  };
  for (Fields const& pieces :
       {cut(line, begins_word), cut(line, [&](std::size_t i) { return follows(i, ")],;\t"); })}) {
    if (pieces.size() == model.width) return pieces;
  }
  return std::nullopt;
}

bool is_row_of_units(Fields const& fields) {
  std::size_t units = 0;
  std::size_t others = 0;
  for (std::string_view const field : fields) {
    if (Unit(field).known() || field.starts_with('[') || field.starts_with('(')) {
      ++units;
    } else if (!field.empty() && field != "-" && field != "1") {
      ++others;
    }
  }
  return units >= others && (units > 0 || fields.front() == "-");
}

}  // namespace

bool TableLines::next() {
  while (!rest_.empty()) {
    line_ = take_line(rest_);
    ++number_;
    std::string_view const content = trimmed(line_, " \t,;\"");
    if (content.empty()) continue;
    is_comment_ = begins_comment(content);
    if (is_comment_) line_ = trimmed(content, "# ");
    return true;
  }
  return false;
}

void split_fields(std::string_view line, char separator, Fields& fields) {
  fields.clear();
  bool quoted = false;
  std::size_t begin = 0;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    // The # of a heading such as "Tube #" begins no comment.
    bool const last = i == line.size() || (line[i] == '#' && !quoted && begins_comment(line.substr(i)) &&
                                           (separator == ' ' || !line.substr(i + 1).starts_with(separator)));
    if (!last && line[i] == '"') quoted = !quoted;
    if (!last && (quoted || !(line[i] == separator || (separator == ' ' && line[i] == '\t')))) continue;
    std::string_view const field = trimmed(line.substr(begin, i - begin), " \t\"");
    if (!field.empty() || separator != ' ') fields.push_back(field);
    if (last) break;
    begin = i + 1;
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

TableLayout::TableLayout(std::string_view text, bool is_list) : body(text) {
  ModelRow const model(text, is_list);
  separator = model.separator;

  // The header is the last line above the data that is wide enough, and a comment only if no other is.
  Fields header;
  Fields units;
  bool header_is_comment = true;
  // A line such as "Points,401" is an instrument's note if a header follows it, and otherwise a bad row.
  std::optional<TableLines> first_doubtful;
  Fields fields;
  for (TableLines lines = body; lines.next(); body = lines) {
    split_fields(lines.line(), separator, fields);
    if (!lines.is_comment() && model.matches(fields)) break;
    if (fields.empty()) continue;
    if (!header.empty() && units.empty() && fields.size() <= header.size() && is_row_of_units(fields)) {
      if (separator == ' ' && fields.size() < header.size()) {
        if (lines.is_comment()) continue;
        break;
      }
      units = fields;
    } else if (!lines.is_comment() && model.resembles(fields)) {
      if (is_number(fields[0]) || is_missing_value(fields[0])) break;
      first_doubtful = first_doubtful.value_or(body);
    } else if (auto const found = as_header(lines, model);
               found && (header_is_comment || !lines.is_comment())) {
      header = *found;
      units.clear();
      header_is_comment = lines.is_comment();
      if (!header_is_comment) first_doubtful.reset();
    }
  }
  body = first_doubtful.value_or(body);

  width = std::max(header.size(), model.width);
  if (width > max_table_columns)
    throw InputError("has ", width, " columns; the limit is ", max_table_columns);
  for (std::string_view const words : header) headings.emplace_back(words);
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (!units[i].empty() && units[i] != "-") headings[i].unit = Unit(units[i]);
  }
}

}  // namespace kodet
