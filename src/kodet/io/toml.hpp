#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <toml++/toml.h>

#include <kodet/core/error.hpp>
#include <kodet/io/file.hpp>

namespace kodet {

toml::table read_toml(Path const& path);

/// A value in a TOML file that knows its place, so that a refusal names the file, line and key.
/// The parsed table must outlive it.
class TomlValue {
 public:
  explicit TomlValue(toml::node const& node, std::string key = "") : node_(&node), key_(std::move(key)) {}

  bool is_number() const { return node_->is_number(); }
  bool is_string() const { return node_->is_string(); }
  bool is_list() const { return node_->is_array(); }
  bool is_table() const { return node_->is_table(); }
  /// The last part of its key, which a list's elements share.
  std::string_view name() const { return std::string_view(key_).substr(key_.rfind('.') + 1); }

  /// Never NaN, but may be infinite.
  double number() const;
  double finite_number() const;
  std::int64_t integer(std::int64_t low, std::int64_t high) const;
  bool boolean() const;
  std::string string() const;
  std::vector<TomlValue> list() const;
  /// A list of exactly `size` values.
  std::vector<TomlValue> list(std::size_t size) const;

  /// A table's members, in the file's order.
  std::vector<std::pair<std::string, TomlValue>> members() const;
  std::optional<TomlValue> find(std::string_view key) const;
  /// Refuses a table that lacks `key`.
  TomlValue at(std::string_view key) const;
  /// Refuses a table with any other key, and suggests the one that was meant.
  void allow_keys(std::vector<std::string_view> const& keys) const;

  /// "FILE:LINE: KEY", to begin a message.
  std::string place() const;

  template <class... Parts>
  [[noreturn]] void refuse(Parts const&... cause) const {
    throw InputError(place(), ": ", cause...);
  }

 private:
  toml::table const& table() const;
  TomlValue member(std::string_view key, toml::node const& node) const;

  toml::node const* node_;
  std::string key_;
};

}  // namespace kodet
