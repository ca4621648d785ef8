#pragma once

#include <kodet/daq/response.hpp>
#include <kodet/io/file.hpp>
#include <kodet/photon/scene_description.hpp>
#include <kodet/photon/source_description.hpp>

namespace kodet {

class TomlValue;

struct SceneFile {
  SceneDescription scene;
  DaqResponse daq;
  std::optional<Source> source;
  std::vector<Path> files;  ///< The scene file, then those that it names.
};

/// Throws InputError, naming the file, the line and the cause.
SceneFile read_scene_file(Path const& path);

/// The same from a tree of values, as if it were the content of the file `path`.
SceneFile read_scene(TomlValue const& root, Path const& path);

}  // namespace kodet
