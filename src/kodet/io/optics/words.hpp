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

  /// The line's next word; empty at its end. A backslash there joins the next line to it.
  std::string_view word() {
    for (line_ = trimmed(line_); line_ == "\\" && next_line();) line_ = trimmed(line_);
    std::string_view const result(line_.begin(),
                                  std::ranges::find_if(line_, [](char c) { return c == ' ' || c == '\t'; }));
    line_.remove_prefix(result.size());
    return result;
  }

  /// The next word on this line or a later one; empty at the end of the text.
  std::string_view word_of_any_line() {
    std::string_view result = word();
    while (result.empty() && next_line()) result = word();
    return result;
  }

  /// Exporters that follow the locale write decimal commas.
  double real(std::string_view given) const { return required(parse_decimal(given), given); }

  template <class Whole>
  Whole whole(std::string_view given) const {
    return required(parse_number<Whole>(given), given);
  }

  Vec3f point() {
    Vec3f const given(Vec3d{real(word()), real(word()), real(word())});
    if (!is_finite(given)) refuse("the vertex is not a finite point");
    return given;
  }

  [[noreturn]] void refuse(std::string const& cause) const {
    throw InputError("line ", line_number_, ": ", cause);
  }

 private:
  template <class Number>
  Number required(std::optional<Number> value, std::string_view given) const {
    if (value) return *value;
    refuse(given.empty() ? "a number is missing" : excerpt(given) + " is not a number of the right kind");
  }

  std::string_view rest_;
  std::string_view line_;
  std::size_t line_number_ = 0;
};

}  // namespace kodet
