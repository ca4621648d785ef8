#pragma once

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace kodet {

inline std::string_view trimmed(std::string_view text, std::string_view padding = " \t\r") {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

inline std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

/// "a, b, c"
template <class Words>
std::string joined(Words const& words) {
  std::string list;
  for (auto const& word : words) list.append(list.empty() ? "" : ", ").append(word);
  return list;
}

/// A file's bytes for a message: in quotes, cut short, and with all but printable ASCII as \xNN.
std::string excerpt(std::string_view bytes);

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

/// Removes the first line from `text` and returns it. A line ends in LF, CRLF or CR.
inline std::string_view take_line(std::string_view& text) {
  auto const end = std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
  std::string_view const line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
  return line;
}

/// The part of `line` before the first of `marks` that is not in quotes.
std::string_view before_unquoted(std::string_view line, std::string_view marks);

/// The number that is the whole of `text`, whatever the locale.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  auto const [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// The same, with a decimal point or a decimal comma.
std::optional<double> parse_decimal(std::string_view text);

/// Whether `mark` could be a thousands separator in `number`, as the comma could in 1,250.
bool may_mark_thousands(std::string_view number, char mark);

}  // namespace kodet
