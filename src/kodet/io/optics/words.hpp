#pragma once

#include <kodet/core/error.hpp>
#include <kodet/core/vec3.hpp>
#include <kodet/io/text.hpp>

namespace kodet {

/// Walks through the lines of a mesh file and the words of each.
class Words {
 public:
  explicit Words(std::string_view text) : rest_(without_byte_order_mark(text)) {}

  bool next_line() {
    if (rest_.empty()) return false;
    line_ = take_line(rest_);
    ++line_number_;
    return true;
  }

  /// The line's next word; empty at its end.
  std::string_view word() {
    line_ = trimmed(line_);
    std::string_view const result = line_.substr(0, line_.find_first_of(" \t"));
    line_.remove_prefix(result.size());
    return result;
  }

  template <class Number>
  Number number(std::string_view given) const {
    if (auto const value = parse_number<Number>(given)) return *value;
    refuse(given.empty() ? "a number is missing"
                         : text("'", given.substr(0, 40), "' is not a number of the right kind"));
  }

  Vec3f point() {
    return Vec3f(Vec3d{number<double>(word()), number<double>(word()), number<double>(word())});
  }

  [[noreturn]] void refuse(std::string const& cause) const {
    throw InputError("line ", line_number_, ": ", cause);
  }

 private:
  std::string_view rest_;
  std::string_view line_;
  std::size_t line_number_ = 0;
};

}  // namespace kodet
