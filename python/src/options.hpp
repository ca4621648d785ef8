#pragma once

#include <array>
#include <filesystem>
#include <limits>
#include <optional>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/typing.h>

#include <kodet/backends/backend.hpp>
#include <kodet/core/error.hpp>
#include <kodet/core/vec3.hpp>

namespace kodet::python {

namespace nb = nanobind;

using Dict = nb::typed<nb::dict, nb::str, nb::any>;

/// The keyword arguments of a public call. A value of the wrong kind is refused under its name.
class Options {
 public:
  explicit Options(nb::dict const& values) : values_(values) {}

  /// None counts as not given.
  bool has(char const* name) const { return values_.contains(name) && !values_[name].is_none(); }
  nb::object operator[](char const* name) const { return values_[name]; }

  /// Leaves `target` alone unless the option is given.
  template <class T>
  void read(char const* name, T& target) const {
    if (has(name)) convert(name, (*this)[name], target);
  }

  template <class T>
  T get(char const* name) const {
    T value{};
    convert(name, (*this)[name], value);
    return value;
  }

  /// The one that "backend" names, or else the fastest.
  Backend backend() const;

 private:
  static void convert(char const* name, nb::handle value, bool& target);
  static void convert(char const* name, nb::handle value, std::string& target);
  static void convert(char const* name, nb::handle value, std::filesystem::path& target);
  static double number(char const* name, nb::handle value);
  /// Takes floats such as 1e6 too.
  static nb::int_ whole_number(char const* name, nb::handle value, std::int64_t low, std::uint64_t high);
  static nb::list items(char const* name, nb::handle value, std::optional<std::size_t> count = {});

  template <std::floating_point T>
  static void convert(char const* name, nb::handle value, T& target) {
    target = static_cast<T>(number(name, value));
  }

  template <std::integral T>
  static void convert(char const* name, nb::handle value, T& target) {
    target =
        nb::cast<T>(whole_number(name, value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  }

  template <class T>
  static void convert(char const* name, nb::handle value, std::optional<T>& target) {
    convert(name, value, target.emplace());
  }

  template <class T, std::size_t Count>
  static void convert(char const* name, nb::handle value, std::array<T, Count>& target) {
    nb::list const given = items(name, value, Count);
    for (std::size_t i = 0; i < Count; ++i) convert(name, given[i], target[i]);
  }

  template <class T>
  static void convert(char const* name, nb::handle value, std::vector<T>& target) {
    target.clear();
    for (nb::handle const item : items(name, value)) convert(name, item, target.emplace_back());
  }

  static void convert(char const* name, nb::handle value, Vec3d& target) {
    std::array<double, 3> parts{};
    convert(name, value, parts);
    target = {parts[0], parts[1], parts[2]};
  }

  nb::dict values_;
};

/// The place of `given` among `names`. Throws InputError, listing them, if it is none.
template <class Names>
std::size_t choice(char const* name, std::string const& given, Names const& names) {
  std::string known;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (given == names[i]) return i;
    known += text(i == 0 ? "" : ", ", names[i]);
  }
  throw InputError(name, " is '", given, "', which is none of ", known);
}

}  // namespace kodet::python
