#pragma once

#include <map>
#include <optional>
#include <string>

#include <kodet/io/file.hpp>

namespace kodet::tomo {

/// The KEY = value lines of a PyHST file, which is read as text and never run. Keys are given in capitals and
/// match any case; a value of N.A. or None counts as absent. Errors name the file and the line.
class ParameterFile {
 public:
  explicit ParameterFile(Path const& path);

  /// These mark the key as used.
  std::optional<std::string> string(std::string const& key);
  /// A number, or a quotient of two.
  std::optional<double> number(std::string const& key);
  std::optional<int> whole_number(std::string const& key);
  std::optional<bool> flag(std::string const& key);
  /// Relative to the file's folder.
  std::optional<Path> path(std::string const& key);
  /// One entry of a value such as {'threshold': 0.04}.
  std::optional<std::string> entry(std::string const& key, std::string const& name);

  /// Reads the key with one of the above, and throws InputError if it is absent.
  template <class T>
  T require(std::string const& key, std::optional<T> (ParameterFile::*read)(std::string const&)) {
    if (auto const value = (this->*read)(key)) return *value;
    refuse(key, "is missing");
  }

  [[noreturn]] void refuse(std::string const& key, std::string const& cause) const;

  /// Takes back the mark of a key whose value cannot be honoured.
  void mark_unused(std::string const& key);
  /// The keys, as the file spells them, that were not used and are not switched off.
  std::vector<std::string> unused_keys() const;

 private:
  struct Setting {
    std::string spelling;
    std::string value;
    int line = 0;
    bool used = false;
  };

  Path path_;
  std::map<std::string, Setting> settings_;
};

}  // namespace kodet::tomo
