#include <iostream>

#include <kodet/cli/render.hpp>
#include <kodet/cli/viewer/display_arguments.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/viewer/event_display.hpp>
#include <kodet/io/viewer/picture_file.hpp>
#include <kodet/viewer/color_bar.hpp>

namespace kodet::cli {
namespace {

struct Arguments : DisplayArguments {
  std::string output;
};

void render(Arguments const& arguments, Backend backend) {
  if (lowercase(Path(arguments.output).extension().string()) != ".png")
    throw InputError(arguments.output, ": pictures are written as PNG; end the name in .png");
  ViewSettings const& settings = arguments.settings;
  EventDisplay display(backend, arguments.scene, arguments.hits);
  OutputFile output(arguments.output, display.files());
  Picture picture = display.picture(settings);
  if (!display.hits(settings).empty()) draw_color_bar(picture, display.legend(settings));

  write_png(output.temporary(), picture);
  output.commit();

  if (display.has_events()) {
    std::cout << "event " << settings.event << ": " << display.hits(settings).size() << " channels hit";
    if (!display.hits(settings).empty()) {
      ColorScale const scale = display.scale(settings);
      std::cout << ", " << display.legend(settings).title << " from " << scale.low << " to " << scale.high;
    }
    if (settings.tracks > 0) std::cout << ", " << display.tracks(settings).size() << " tracks";
    std::cout << '\n';
  }
  std::cout << "wrote " << arguments.output << '\n';
}

}  // namespace

void add_render(CLI::App& app) {
  auto const given = std::make_shared<Arguments>();
  CLI::App& command = add_command(app, "render", "Draw a detector, and an event in it, as a PNG",
                                  [given](Backend backend) { render(*given, backend); });
  command.add_option("-o,--output", given->output, "The PNG file to write")->required();
  given->add_to(command);
}

}  // namespace kodet::cli
