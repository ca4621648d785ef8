// Writes a generated event for `kodet seed`: example_make_event POINTS.csv [TRACKS]

#include <iostream>

#include <kodet/io/seeding/event_file.hpp>
#include <kodet/io/text.hpp>

int main(int argc, char** argv) {
  auto const tracks = kodet::parse_number<int>(argc > 2 ? argv[2] : "1000");
  if (argc < 2 || argc > 3 || argv[1][0] == '-' || !tracks) {
    std::cerr << "usage: example_make_event POINTS.csv [TRACKS]\n";
    return 2;
  }
  try {
    kodet::seeding::write_points(argv[1], kodet::seeding::generate_event({.tracks = *tracks}));
  } catch (std::exception const& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
