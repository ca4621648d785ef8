#include "tree.hpp"

namespace kodet::python {
namespace {

template <class Insert>
void insert_node(nb::handle value, Insert const& insert);

toml::array to_array(nb::handle list) {
  toml::array array;
  for (nb::handle const item : list) insert_node(item, [&](auto node) { array.push_back(std::move(node)); });
  return array;
}

template <class Insert>
void insert_node(nb::handle value, Insert const& insert) {
  if (nb::isinstance<nb::dict>(value)) return insert(to_toml(value));
  if (nb::isinstance<nb::list>(value)) return insert(to_array(value));
  if (nb::isinstance<nb::str>(value)) return insert(nb::cast<std::string>(value));
  if (nb::isinstance<nb::bool_>(value)) return insert(nb::cast<bool>(value));
  if (std::int64_t whole = 0; nb::try_cast(value, whole, false)) return insert(whole);
  insert(static_cast<double>(nb::float_(value)));
}

}  // namespace

toml::table to_toml(nb::handle dictionary) {
  toml::table table;
  for (auto const entry : nb::borrow<nb::dict>(dictionary)) {
    std::string const key = nb::str(entry.first).c_str();
    insert_node(entry.second, [&](auto node) { table.insert(key, std::move(node)); });
  }
  return table;
}

nb::object from_toml(toml::node const& node) {
  if (node.is_table()) {
    nb::dict members;
    for (auto const& [key, value] : *node.as_table())
      members[nb::cast(std::string(key.str()))] = from_toml(value);
    return members;
  }
  if (node.is_array()) {
    nb::list items;
    for (toml::node const& item : *node.as_array()) items.append(from_toml(item));
    return items;
  }
  if (node.is_string()) return nb::cast(node.ref<std::string>());
  if (node.is_boolean()) return nb::cast(node.ref<bool>());
  if (node.is_integer()) return nb::cast(node.ref<std::int64_t>());
  if (node.is_floating_point()) return nb::cast(node.ref<double>());
  TomlValue(node).refuse("a date or a time has no meaning here");
}

}  // namespace kodet::python
