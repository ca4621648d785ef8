#include <kodet/io/seeding/cuts_file.hpp>
#include <kodet/io/toml.hpp>
#include <kodet/seeding/cut_table.hpp>

namespace kodet::seeding {
namespace {

void read(TomlValue const& value, bool& option, Allowed) { option = value.boolean(); }

void read(TomlValue const& value, double& option, Allowed) { option = value.number(); }

void read(TomlValue const& value, float& option, Allowed) { option = static_cast<float>(value.number()); }

void read(TomlValue const& value, std::optional<float>& option, Allowed allowed) {
  read(value, option.emplace(), allowed);
}

void read(TomlValue const& value, int& option, Allowed allowed) {
  option = static_cast<int>(value.integer(static_cast<int>(allowed.low), static_cast<int>(allowed.high)));
}

template <class T>
void read(TomlValue const& value, std::array<T, 2>& option, Allowed allowed) {
  auto const ends = value.list(2);
  for (int const i : {0, 1}) read(ends[i], option[i], allowed);
}

template <class T>
void read(TomlValue const& value, std::vector<T>& option, Allowed allowed) {
  for (TomlValue const& element : value.list()) read(element, option.emplace_back(), allowed);
}

void read(TomlValue const& value, ConfirmationRange& range, Allowed);

/// Reads each option that it is shown from `table`, and notes its name.
struct OptionReader {
  TomlValue const& table;
  std::vector<std::string_view>& names;

  template <class T>
  void operator()(char const* name, T& option, Allowed allowed) const {
    names.emplace_back(name);
    if (auto const value = table.find(name)) read(*value, option, allowed);
  }
};

void read(TomlValue const& value, ConfirmationRange& range, Allowed) {
  std::vector<std::string_view> names;
  for_each_range_option(range, OptionReader{value, names});
  value.allow_keys(names);
}

void refuse_unsupported(TomlValue const& table) {
  if (auto const value = table.find("useExtraCuts"); value && value->boolean()) {
    value->refuse("ATLAS's extra cuts are not supported; set it to false");
  }
  if (auto const value = table.find("rMin"))
    value->refuse("is not supported, and has no effect in ACTS; remove it");
  if (auto const value = table.find("toleranceParam"))
    value->refuse("is for strip points, which are not supported; remove it");
  if (auto const value = table.find("format_version"); value && value->number() != 1) {
    value->refuse("this kodet reads version 1 only");
  }
}

}  // namespace

Cuts read_cuts(Path const& path) { return read_cuts(TomlValue(read_toml(path))); }

Cuts read_cuts(TomlValue const& table) {
  refuse_unsupported(table);
  Cuts cuts;
  std::vector<std::string_view> names{"format_version", "useExtraCuts"};
  for_each_option(cuts, OptionReader{table, names});
  table.allow_keys(names);
  at_place(table.place(), [&] { validate(cuts); });
  return cuts;
}

}  // namespace kodet::seeding
