#include <array>
#include <cstdio>

#include <kodet/io/text.hpp>

namespace kodet {

std::string excerpt(std::string_view bytes) {
  constexpr std::size_t longest = 40;
  std::string shown = "'";
  for (unsigned char const byte : bytes.substr(0, longest)) {
    std::array<char, 5> code{};
    std::snprintf(code.data(), code.size(), byte >= ' ' && byte <= '~' ? "%c" : "\\x%02X", byte);
    shown += code.data();
  }
  return shown + (bytes.size() > longest ? "...'" : "'");
}

std::string_view before_unquoted(std::string_view line, std::string_view marks) {
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (quote != 0) {
      if (line[i] == quote) quote = 0;
    } else if (line[i] == '"' || line[i] == '\'') {
      quote = line[i];
    } else if (marks.contains(line[i])) {
      return line.substr(0, i);
    }
  }
  return line;
}

std::optional<double> parse_decimal(std::string_view text) {
  if (auto const value = parse_number<double>(text)) return value;
  std::string with_point(text);
  std::ranges::replace(with_point, ',', '.');
  return parse_number<double>(with_point);
}

bool may_mark_thousands(std::string_view number, char mark) {
  std::string_view const digits = trimmed(number, "+-");
  std::size_t const whole = digits.find_first_not_of("0123456789");
  return whole >= 1 && whole <= 3 && digits[0] != '0' && digits[whole] == mark &&
         digits.size() == whole + 4 &&
         digits.find_first_not_of("0123456789", whole + 1) == std::string_view::npos;
}

}  // namespace kodet
