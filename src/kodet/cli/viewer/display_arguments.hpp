#pragma once

#include <kodet/cli/command.hpp>
#include <kodet/io/file.hpp>
#include <kodet/io/viewer/view_settings.hpp>

namespace kodet::cli {

/// What `render` and `view` share.
struct DisplayArguments {
  std::string scene;
  std::optional<Path> hits;
  ViewSettings settings;

  /// This object must outlive the parsing.
  void add_to(CLI::App& command);
};

}  // namespace kodet::cli
