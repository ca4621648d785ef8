#include <iostream>

#include <unistd.h>

#include <kodet/cli/view.hpp>
#include <kodet/cli/viewer/display_arguments.hpp>
#include <kodet/cli/viewer/private_server.hpp>
#include <kodet/cli/viewer/routes.hpp>

namespace kodet::cli {
namespace {

struct Arguments : DisplayArguments {
  int port = 0;
};

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

void view(Arguments const& arguments, Backend backend) {
  EventDisplay display(backend, arguments.scene, arguments.hits);
  // Settings that cannot be shown are refused here rather than in the page.
  display.pick(arguments.settings, 0, 0);
  display.tracks(arguments.settings);

  PrivateServer server(arguments.port);
  add_routes(server, display, arguments.settings);
  std::cout << "Open " << server.link() << "\nFrom another machine, first run: ssh -N -L " << server.port()
            << ":127.0.0.1:" << server.port() << ' ' << host_name() << "\nCtrl-C ends the viewer."
            << std::endl;
  server.serve();
}

}  // namespace

void add_view(CLI::App& app) {
  auto const given = std::make_shared<Arguments>();
  CLI::App& command = add_command(app, "view", "Explore a detector and its events in a browser",
                                  [given](Backend backend) { view(*given, backend); });
  given->add_to(command);
  command.remove_option(command.get_option("--size"));
  command.add_option("--port", given->port, "On the loopback address (default: any that is free)")
      ->transform(count_from(0, 65535));
}

}  // namespace kodet::cli
