#include <kodet/cli/viewer/display_arguments.hpp>
#include <kodet/core/error.hpp>

namespace kodet::cli {

void DisplayArguments::add_to(CLI::App& command) {
  settings.frame.samples = 2;
  command.add_option("scene", scene, "The scene, a TOML file")->required();
  auto* const hits_option = command.add_option_function<std::string>(
      "--hits", [this](std::string const& path) { hits = path; },
      "Events from kodet simulate, or a table of hit channels");
  command.add_flag("--inside", settings.inside, "Stand in the detector and face the hits");
  for (ViewSetting const& setting : view_settings()) {
    std::string const name = text("--", setting.name);
    auto const read = [this, name, setting](std::string const& value) {
      at_place(name, [&] { setting.read(value, settings); });
    };
    auto* const option =
        command.add_option_function<std::string>(name, read, setting.help)->type_name(setting.form);
    if (setting.needs_hits) option->needs(hits_option);
  }
}

}  // namespace kodet::cli
