#include <cmath>

#include <kodet/core/error.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/tomo/parameter_file.hpp>

namespace kodet::tomo {
namespace {

std::string_view take_content(std::string_view& rest) {
  return trimmed(before_unquoted(take_line(rest), "#!"));
}

bool is_name(std::string_view word) {
  return !word.empty() &&
         std::ranges::all_of(word, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

std::ptrdiff_t brackets_opened(std::string_view words) {
  return std::ranges::count(words, '{') + std::ranges::count(words, '[') - std::ranges::count(words, '}') -
         std::ranges::count(words, ']');
}

bool is_absent(std::string const& value) {
  std::string const word = lowercase(value);
  return word.empty() || word == "n.a." || word == "none";
}

std::optional<bool> as_flag(std::string const& value) {
  std::string const word = lowercase(value);
  if (word == "yes" || word == "true") return true;
  if (word == "no" || word == "false") return false;
  if (auto const number = parse_number<double>(word)) return *number != 0;
  return std::nullopt;
}

}  // namespace

ParameterFile::ParameterFile(Path const& path) : path_(path) {
  std::string const contents = read_text(path);
  std::string_view rest = contents;
  for (int number = 1; !rest.empty(); ++number) {
    std::string_view const line = take_content(rest);
    if (line.empty()) continue;
    std::size_t const equals = line.find('=');
    std::string const key(trimmed(line.substr(0, equals)));
    if (equals == std::string_view::npos || !is_name(key)) {
      throw InputError(path.string(), ":", number,
                       ": is not KEY = value; kodet does not run the Python in a .par file");
    }
    Setting setting = {key, std::string(trimmed(line.substr(equals + 1))), number};
    for (auto open = brackets_opened(setting.value); open > 0; ++number) {
      if (rest.empty())
        throw InputError(path.string(), ":", setting.line, ": ", key,
                         " opens a bracket that is never closed");
      std::string_view const more = take_content(rest);
      open += brackets_opened(more);
      setting.value += more;
    }
    setting.value = std::string(trimmed(setting.value, "\"'"));
    settings_[lowercase(key)] = setting;
  }
}

std::optional<std::string> ParameterFile::string(std::string const& key) {
  auto const found = settings_.find(lowercase(key));
  if (found == settings_.end() || is_absent(found->second.value)) return std::nullopt;
  found->second.used = true;
  return found->second.value;
}

std::optional<double> ParameterFile::number(std::string const& key) {
  auto const value = string(key);
  if (!value) return std::nullopt;
  auto const read = [&](std::string_view digits) {
    if (may_mark_thousands(trimmed(digits), ','))
      refuse(key,
             "is " + excerpt(*value) + ", whose comma may mark decimals or thousands; use a decimal point");
    return parse_decimal(trimmed(digits)).value_or(NAN);
  };
  std::size_t const slash = value->find('/');
  double const quotient =
      read(value->substr(0, slash)) / (slash == std::string::npos ? 1 : read(value->substr(slash + 1)));
  if (!std::isfinite(quotient)) refuse(key, "is " + excerpt(*value) + ", not a number");
  return quotient;
}

std::optional<int> ParameterFile::whole_number(std::string const& key) {
  auto const value = number(key);
  if (!value) return std::nullopt;
  if (*value != std::floor(*value) || *value < 0 || *value > 1e9)
    refuse(key, text("is ", *value, ", not a whole number from 0 to 1e9"));
  return static_cast<int>(*value);
}

std::optional<bool> ParameterFile::flag(std::string const& key) {
  auto const value = string(key);
  if (value && !as_flag(*value)) refuse(key, "is " + excerpt(*value) + ", not YES or NO");
  return value ? as_flag(*value) : std::nullopt;
}

std::optional<Path> ParameterFile::path(std::string const& key) {
  auto const value = string(key);
  return value ? std::optional(path_.parent_path() / *value) : std::nullopt;
}

std::optional<std::string> ParameterFile::entry(std::string const& key, std::string const& name) {
  std::istringstream entries(lowercase(string(key).value_or("")));
  for (std::string entry; std::getline(entries, entry, ',');) {
    constexpr std::string_view wrapping = " \t{}\"'";
    std::size_t const colon = entry.find(':');
    if (colon != std::string::npos && trimmed(entry.substr(0, colon), wrapping) == name) {
      return std::string(trimmed(entry.substr(colon + 1), wrapping));
    }
  }
  return std::nullopt;
}

void ParameterFile::refuse(std::string const& key, std::string const& cause) const {
  auto const found = settings_.find(lowercase(key));
  throw InputError(path_.string(), found == settings_.end() ? "" : text(":", found->second.line), ": ", key,
                   " ", cause);
}

void ParameterFile::mark_unused(std::string const& key) { settings_.at(lowercase(key)).used = false; }

std::vector<std::string> ParameterFile::unused_keys() const {
  std::vector<std::string> keys;
  for (auto const& [key, setting] : settings_) {
    if (!setting.used && !is_absent(setting.value) && as_flag(setting.value) != false)
      keys.push_back(setting.spelling);
  }
  return keys;
}

}  // namespace kodet::tomo
