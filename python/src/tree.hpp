#pragma once

#include <kodet/io/toml.hpp>

#include "options.hpp"

// Python's dictionaries go to the readers of files, so that no key has to be listed a second time.
namespace kodet::python {

/// From dictionaries, lists, strings, numbers and truth values.
toml::table to_toml(nb::handle dictionary);

nb::object from_toml(toml::node const& node);

/// Runs a reader on a tree that has no file, and takes the file and line out of what it refuses.
template <class Read>
auto read_tree(Read const& read) {
  try {
    return read();
  } catch (InputError const& error) {
    std::string message = error.what();
    for (std::string const place : {"TOML:0: ", "TOML: "}) {
      if (message.starts_with(place)) message.erase(0, place.size());
    }
    throw InputError(message);
  }
}

}  // namespace kodet::python
