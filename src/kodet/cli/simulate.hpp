#pragma once

#include <kodet/cli/command.hpp>

namespace kodet::cli {

void add_simulate(CLI::App& app);

}  // namespace kodet::cli
