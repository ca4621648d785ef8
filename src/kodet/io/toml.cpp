#include <cmath>
#include <numeric>

#include <kodet/io/text.hpp>
#include <kodet/io/toml.hpp>

namespace kodet {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char const letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      std::size_t const replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

/// toml++ limits the nesting of values, but overflows the stack on a key with too many parts.
void refuse_deep_keys(std::string_view contents, Path const& path) {
  constexpr std::size_t most_parts = 64;
  for (std::size_t number = 1; !contents.empty(); ++number) {
    std::size_t parts = 0;
    for (std::string_view line = before_unquoted(take_line(contents), "#"); !line.empty();) {
      line.remove_prefix(before_unquoted(line, ".,=").size());
      parts = line.starts_with('.') ? parts + 1 : 0;
      if (parts >= most_parts)
        throw InputError(path.string(), ':', number, ": a key has more than ", most_parts, " parts");
      line.remove_prefix(line.empty() ? 0 : 1);
    }
  }
}

}  // namespace

toml::table read_toml(Path const& path) {
  std::string const contents = read_text(path);
  refuse_deep_keys(contents, path);
  try {
    return toml::parse(contents, path.string());
  } catch (toml::parse_error const& error) {
    throw InputError(path.string(), ':', error.source().begin.line, ": ", error.description());
  }
}

double TomlValue::number() const {
  if (!is_number()) refuse("expected a number");
  double const value =
      node_->is_integer() ? static_cast<double>(node_->ref<std::int64_t>()) : node_->ref<double>();
  if (std::isnan(value)) refuse("expected a number, not nan");
  return value;
}

double TomlValue::finite_number() const {
  if (!std::isfinite(number())) refuse("expected a finite number");
  return number();
}

std::int64_t TomlValue::integer(std::int64_t low, std::int64_t high) const {
  auto const value = is_number() ? node_->value<std::int64_t>() : std::nullopt;
  if (!value || *value < low || *value > high) refuse("expected a whole number from ", low, " to ", high);
  return *value;
}

bool TomlValue::boolean() const {
  if (!node_->is_boolean()) refuse("expected true or false");
  return node_->ref<bool>();
}

std::string TomlValue::string() const {
  if (!is_string()) refuse("expected text in quotes");
  return node_->ref<std::string>();
}

std::vector<TomlValue> TomlValue::list() const {
  if (!is_list())
    refuse(node_->is_table() ? text("expected a list; write [[", key_, "]]") : "expected a list");
  std::vector<TomlValue> values;
  for (toml::node const& node : *node_->as_array()) values.emplace_back(node, key_);
  return values;
}

std::vector<TomlValue> TomlValue::list(std::size_t size) const {
  if (!is_list() || node_->as_array()->size() != size) refuse("expected a list of ", size, " values");
  return list();
}

std::vector<std::pair<std::string, TomlValue>> TomlValue::members() const {
  std::vector<std::pair<std::string, TomlValue>> values;
  for (auto const& [key, node] : table()) values.emplace_back(key.str(), member(key.str(), node));
  std::ranges::stable_sort(values, {},
                           [](auto const& value) { return value.second.node_->source().begin.line; });
  return values;
}

std::optional<TomlValue> TomlValue::find(std::string_view key) const {
  toml::node const* node = table().get(key);
  if (node == nullptr) return std::nullopt;
  return member(key, *node);
}

TomlValue TomlValue::at(std::string_view key) const {
  if (auto value = find(key)) return *value;
  refuse("the key '", key, "' is missing");
}

void TomlValue::allow_keys(std::vector<std::string_view> const& keys) const {
  for (auto const& [key, value] : members()) {
    if (std::ranges::find(keys, key) != keys.end()) continue;
    auto const distance = [given = lowercase(key)](std::string_view known) {
      return edit_distance(given, lowercase(known));
    };
    std::string_view const nearest = std::ranges::min(keys, {}, distance);
    if (3 * distance(nearest) <= nearest.size() + 2)
      value.refuse("unknown key; did you mean '", nearest, "'?");
    value.refuse("unknown key; the keys here are ", joined(keys));
  }
}

std::string TomlValue::place() const {
  std::string const file = node_->source().path ? *node_->source().path : "TOML";
  return key_.empty() ? file : text(file, ':', node_->source().begin.line, ": ", key_);
}

toml::table const& TomlValue::table() const {
  if (!node_->is_table()) refuse("expected a table");
  return *node_->as_table();
}

TomlValue TomlValue::member(std::string_view key, toml::node const& node) const {
  return TomlValue(node, text(key_, key_.empty() ? "" : ".", key));
}

}  // namespace kodet
