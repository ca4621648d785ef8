#pragma once

#include <kodet/core/spectrum.hpp>
#include <kodet/core/vec3.hpp>
#include <kodet/io/toml.hpp>

namespace kodet {

/// Reads the values of a scene file that may name other files, and remembers those files.
class ValueReader {
 public:
  explicit ValueReader(Path const& scene) : files_{scene} {}

  std::vector<Path> const& files() const { return files_; }

  /// A readable file, relative to the scene file.
  Path path(TomlValue const& value);

  /// A number, a list of pairs, a file, or one column of a file.
  Spectrum spectrum(TomlValue const& value);

  /// These leave `target` alone if `table` has no such key.
  template <class Target>
  void read_spectrum(TomlValue const& table, std::string_view key, Target& target) {
    if (auto const value = table.find(key)) target = spectrum(*value);
  }
  template <class Target>
  static void read_number(TomlValue const& table, std::string_view key, Target& target) {
    if (auto const value = table.find(key)) target = static_cast<Target>(value->finite_number());
  }

  static Vec3d vector(TomlValue const& value);

  /// One of `choices`, in any letter case.
  static std::string choice(TomlValue const& value, std::vector<std::string_view> const& choices);

 private:
  Spectrum spectrum_in_file(TomlValue const& value);

  std::vector<Path> files_;
};

}  // namespace kodet
